import { useEffect, useRef, type Ref } from 'react';
import { finderOf } from '../../analysis/values/finder';
import type { Answer } from '../../engine/questions';
import { plural } from '../../trace/wording';
import { Badge } from '../kit/Badge';
import { Dialog } from '../kit/Dialog';
import { Section } from '../kit/Fields';
import { useAnswer, useHost, useRun } from '../state/hooks';
import { AttemptList } from './AttemptList';
import { Consent, KeepCredentials } from './Consent';
import { FIELD, Labelled, Problem } from './FormParts';
import { runView, useTyped } from './kept';
import { ModelField } from './ModelField';
import { AnswerBadge, Caller, SubstitutionResult } from './SubstitutionResult';
import { useAttempts } from './use-attempts';

type Plan = NonNullable<Answer<'substitutionForm'>['plan']>;

/** A value of the output that is to be corrected, and what to put in its place, if that is known. */
export interface Correction {
  wrong: string;
  right?: string;
}

function withCorrection(text: string, { wrong = '', right }: Partial<Correction> = {}): string {
  if (right === undefined) return text;
  const places = finderOf(wrong)(text).filter(({ isExact }) => isExact);
  return places.reduceRight((result, { from, to }) => result.slice(0, from) + right + result.slice(to), text);
}

function Consumers({ plan: { calls, unreadable } }: { plan: Plan }) {
  return (
    <Section
      title="Later calls that depend on it"
      aside={
        <Badge tone="accent" title="Found by looking for each output in later prompts.">
          inferred
        </Badge>
      }
    >
      <ol className="max-h-40 space-y-1 overflow-y-auto">
        {calls.map(({ span, model, blocked }, position) => (
          <li key={span.key} className="flex flex-wrap items-center gap-x-2">
            <span className="w-4 text-xs text-muted tabular-nums">{position + 1}</span>
            <Caller span={span} />
            <span className="text-xs text-muted">{model || 'model not recorded'}</span>
            {blocked && <span className="text-xs text-warning">It will stop here. {blocked}</span>}
          </li>
        ))}
      </ol>
      <p className="text-xs text-muted">
        Tools are never run: their recorded results are reused.
        {unreadable > 0 && ` No input is recorded for ${plural(unreadable, 'later call')}, which may depend on it too.`}
      </p>
    </Section>
  );
}

const Editor = ({ ref, text, setText }: { ref?: Ref<HTMLTextAreaElement>; text: string; setText(text: string): void }) => (
  <textarea
    ref={ref}
    className={`${FIELD} field-sizing-content max-h-56 min-h-16`}
    spellCheck={false}
    value={text}
    onChange={({ target }) => setText(target.value)}
  />
);

function Form({ spanKey, plan, correction }: { spanKey: string; plan: Plan; correction?: Correction }) {
  const host = useHost();
  const { ref } = useRun();
  const { request } = plan;
  const proposed = {
    corrected: withCorrection(plan.recorded, correction),
    arguments: request && withCorrection(request.arguments, correction),
  };
  const [draft, setDraft] = useTyped(`substitution draft ${spanKey} ${JSON.stringify(correction)}`, {
    ...proposed,
    model: '',
    keepsCredentials: false,
  });
  const { corrected, ...changes } = draft;
  const attempts = useAttempts(`substitution ${spanKey}`);
  const { running } = attempts;
  const { requests, tokens, credentials } = plan.forecast;
  const view = runView(host, ref.run, spanKey).toString();
  const isUnchanged = corrected.trim() === plan.recorded.trim() && draft.arguments === request?.arguments;
  const isProposed = !isUnchanged && corrected === proposed.corrected && draft.arguments === proposed.arguments;
  const field = useRef<HTMLTextAreaElement>(null);
  const { wrong, right } = correction ?? {};
  useEffect(() => {
    if (wrong === undefined) return;
    const [place] = finderOf(right ?? wrong)(field.current!.value);
    if (place) field.current!.setSelectionRange(place.from, place.to);
    field.current!.focus();
  }, [wrong, right]);
  return (
    <div className="space-y-4">
      {request && (
        <Labelled label={`Corrected arguments of ${request.name}`}>
          <Editor ref={field} text={draft.arguments!} setText={(text) => setDraft({ ...draft, arguments: text })} />
        </Labelled>
      )}
      <div className="space-y-1">
        <Labelled label={request ? `What ${request.name} would have returned` : 'Corrected output'}>
          <Editor
            ref={request ? undefined : field}
            text={corrected}
            setText={(text) => setDraft({ ...draft, corrected: text })}
          />
        </Labelled>
        <p className="text-xs text-muted">
          {isProposed && `“${wrong}” has been replaced by “${right}”. `}
          {isUnchanged
            ? 'This is the recorded output. Change it to what it should have been.'
            : 'This takes the recorded output’s place in later prompts.'}
          {request && ' The tool is not run, so check that this is the result that it would give.'}
        </p>
      </div>
      <div className="grid gap-4 sm:grid-cols-[2fr_1fr]">
        <Consumers plan={plan} />
        <ModelField model={draft.model} recorded="each call’s own" setModel={(model) => setDraft({ ...draft, model })} />
      </div>
      <KeepCredentials
        count={credentials}
        isKept={draft.keepsCredentials}
        setKept={(keepsCredentials) => setDraft({ ...draft, keepsCredentials })}
      />
      <Consent
        action="Run them again"
        what={plural(requests, 'prompt')}
        tokens={tokens}
        isDisabled={isUnchanged}
        running={running && { progress: `Call ${running.answered + 1}: waiting for`, abort: running.abort }}
        start={() =>
          attempts.start((client) =>
            host.engine.ask(ref, 'runSubstitution', spanKey, corrected, { ...changes, value: wrong }, view, client),
          )
        }
      />
      <AttemptList
        attempts={attempts}
        badges={(outcome) => (
          <>
            <Badge tone="accent">experiment</Badge>
            <AnswerBadge {...outcome} />
          </>
        )}
      >
        {(outcome) => <SubstitutionResult outcome={outcome} />}
      </AttemptList>
    </div>
  );
}

interface Props {
  spanKey: string;
  correction?: Correction;
  close(): void;
}

export default function SubstituteDialog({ spanKey, correction, close }: Props) {
  const { data: form } = useAnswer('substitutionForm', spanKey, correction?.wrong);
  if (!form) return null;
  return (
    <Dialog title="Substitute this step’s output" close={close}>
      {form.blocked ? (
        <Problem failure={{ cause: 'This output cannot be substituted.', nextStep: form.blocked }} />
      ) : (
        <Form spanKey={spanKey} plan={form.plan!} correction={correction} />
      )}
    </Dialog>
  );
}
