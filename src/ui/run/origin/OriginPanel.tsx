import { X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { OriginDetail } from '../../../api/origin';
import { excerpt, listed } from '../../../trace/wording';
import { AgentButton } from '../../kit/Agent';
import { IconButton } from '../../kit/controls';
import { Empty } from '../../kit/Empty';
import { Section } from '../../kit/Fields';
import { SpanLink } from '../../kit/links';
import { Paged } from '../../kit/Paged';
import { useIsNarrow } from '../../kit/Split';
import { FIELD } from '../../replay/FormParts';
import { useHost, useRun } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { FindInOtherRuns } from './FindInOtherRuns';
import { OriginActions } from './OriginActions';
import { Quotation, Step, Steps } from './Steps';
import { TraceableText } from './TraceableText';
import { UnsourcedList } from './UnsourcedList';
import { MAX_TRACED, useOrigin, useTrace } from './use-origin';
import { isPhrase, nearestLead, REASONS, sourceOf } from '../../../api/origin-wording';

const Value = ({ text, tone }: { text: string; tone: 'origin' | 'nearest' }) => (
  <mark data-tone={tone} className="box-decoration-clone px-0.5 font-semibold">
    {excerpt(text, 120)}
  </mark>
);

function Field({ traced = '' }: { traced?: string }) {
  const { view } = useHost();
  const trace = useTrace();
  const [typed, setTyped] = useState({ traced, text: traced });
  if (typed.traced !== traced) setTyped({ traced, text: traced });
  return (
    <form className="flex gap-1.5" onSubmit={(event) => (event.preventDefault(), trace(typed.text))}>
      <input
        name="origin"
        aria-label="Text to trace"
        placeholder="A value or a phrase"
        autoComplete="off"
        spellCheck={false}
        maxLength={MAX_TRACED}
        className={`${FIELD} h-7 min-w-0`}
        value={typed.text}
        onChange={({ target }) => setTyped({ traced, text: target.value })}
      />
      <button className="control" disabled={!typed.text.trim()}>
        Trace
      </button>
      {traced && (
        <IconButton
          type="button"
          icon={X}
          label="Stop tracing"
          onClick={() => view.visit({ origin: undefined, start: undefined })}
        />
      )}
    </form>
  );
}

function Drops({ drops }: Pick<OriginDetail, 'drops'>) {
  const select = useSelect();
  return (
    <Section title="Hand-offs that dropped it">
      <Paged items={drops} size={4}>
        {({ handoff, from, to, brief, briefText }) => (
          <div key={handoff} role="group" aria-label={`${from} to ${to}`} className="space-y-1 pb-1 wrap-anywhere">
            <p>
              <b className="font-semibold">{from}</b> had it, and this hand-off did not bring it to{' '}
              <b className="font-semibold">{to}</b>.
            </p>
            {briefText && (
              <Quotation>
                <TraceableText text={briefText} spanKey={brief.key} />
              </Quotation>
            )}
            <p className="flex flex-wrap gap-x-4 text-xs">
              <SpanLink span={brief}>Go to the step that wrote the brief</SpanLink>
              <button className="link" onClick={() => select.handoff(handoff)}>
                Inspect the hand-off
              </button>
            </p>
          </div>
        )}
      </Paged>
    </Section>
  );
}

function SeenBy({ seenBy }: Pick<OriginDetail, 'seenBy'>) {
  const { agents } = useRun().summary;
  return (
    <Section title="In the prompts of">
      <div className="flex flex-wrap gap-x-4 gap-y-1">
        <Paged items={seenBy} size={20}>
          {(name) => <AgentButton key={name} agent={agents.indexOf(name)} />}
        </Paged>
      </div>
    </Section>
  );
}

function Found({ origin }: { origin: OriginDetail }) {
  const { text, source, steps, gap, nearest, values, others, keptBy, seenBy, drops } = origin;
  const trace = useTrace();
  // An agent may have had it in another turn.
  const untold = [...new Set(drops.map(({ to }) => to))].filter((name) => !seenBy.includes(name));
  const first = { tag: source === 'unknown' ? 'first seen' : 'origin', given: origin.arguments ?? nearest?.steps.at(-1) };
  return (
    <>
      <div className="space-y-2">
        <div role="status" className="space-y-1 wrap-anywhere">
          <h2 className="text-[15px] leading-6 font-semibold">
            <Value text={text} tone="origin" /> {sourceOf(origin)}
          </h2>
          <p className="text-muted empty:hidden">
            {gap ?? REASONS[source]}
            {nearest && (
              <>
                {' '}
                {nearestLead(text)} <Value text={nearest.text} tone="nearest" />, which {sourceOf(nearest)}.
              </>
            )}
            {untold.length > 0 &&
              ` It was not passed on to ${listed(untold)}${isPhrase(text) ? ', at least not in these words' : ''}.`}
          </p>
          {values.map((value) => (
            <p key={value.text}>
              In it,{' '}
              <button className="link font-semibold" onClick={() => trace(value.text, steps[0]!.span.key, steps[0]!.run)}>
                {value.text}
              </button>{' '}
              {sourceOf(value)}.
            </p>
          ))}
        </div>
        <OriginActions origin={origin} />
        <FindInOtherRuns text={text} />
      </div>
      <Steps label="Path" path={origin} first={first} />
      {keptBy.length > 0 && (
        <Section title="Steps that left it in the state">
          <Steps label="Steps that left it in the state" path={{ source, steps: keptBy, omitted: 0 }} />
        </Section>
      )}
      {seenBy.length > 0 && <SeenBy seenBy={seenBy} />}
      {drops.length > 0 && <Drops drops={drops} />}
      {nearest && (
        <Section title="Where the nearest value came from">
          <Steps label="Path of the nearest value" path={nearest} />
        </Section>
      )}
      {others.length > 0 && (
        <Section title="Other sources">
          <p className="text-xs text-muted">
            {gap
              ? 'The call may have had it from here.'
              : 'A prompt on the path also had it from these, so any of them may be the one that counted.'}
          </p>
          {others.map(({ step }, position) => (
            <ul key={position}>
              <Step step={step} />
            </ul>
          ))}
        </Section>
      )}
    </>
  );
}

function Outcome() {
  const { view } = useHost();
  const {
    summary: { isGrowing },
    snapshot,
  } = useRun();
  const isStripped = snapshot.notices.some(({ type }) => type === 'payloads-gone');
  const { text, origin, error } = useOrigin();
  if (text === undefined) {
    return (
      <>
        <Empty title="Where did it come from?">
          <p>Click a value in the answer, or select any text on the page and press O. You can also type a text above.</p>
        </Empty>
        <UnsourcedList />
      </>
    );
  }
  if (origin) return <Found origin={origin} />;
  if (origin === undefined && !error) {
    return (
      <p aria-busy className="text-muted wrap-anywhere">
        Tracing <Value text={text} tone="origin" />…
      </p>
    );
  }
  return (
    <div role="status">
      <Empty
        title={error ? 'The text could not be traced' : `“${excerpt(text, 80)}” is not in this run${isGrowing ? ' yet' : ''}`}
      >
        <p>
          {error?.message ??
            (isStripped
              ? 'The run’s payloads were removed, so it may have been there.'
              : 'Only whole values and whole words are traced, and they must lie within one message. Try a shorter text.')}
        </p>
        <button className="control" onClick={() => view.set({ q: text })}>
          Search for it instead
        </button>
      </Empty>
    </div>
  );
}

export function OriginPanel() {
  const { text } = useOrigin();
  const region = useRef<HTMLElement>(null);
  const isNarrow = useIsNarrow();
  useEffect(() => {
    const element = region.current!;
    element.closest('[role=tabpanel]')!.scrollTop = 0;
    // Where the panels stack, this one lies far below the text that was clicked.
    const [main, side] = [element.closest('main')!, element.closest('aside')!];
    if (isNarrow && text) main.scrollTop += side.getBoundingClientRect().top - main.getBoundingClientRect().top;
  }, [text, isNarrow]);
  return (
    <section ref={region} aria-label="Origin" className="space-y-4 p-4">
      <Field traced={text} />
      <Outcome />
    </section>
  );
}
