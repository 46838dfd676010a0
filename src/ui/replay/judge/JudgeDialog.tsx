import { useMutation } from '@tanstack/react-query';
import { failureOf } from '../../../trace/input-error';
import { plural } from '../../../trace/wording';
import { AgentName } from '../../kit/Agent';
import { Dialog } from '../../kit/Dialog';
import { Section } from '../../kit/Fields';
import { Paged } from '../../kit/Paged';
import { SpanLink } from '../../kit/links';
import { changeNote } from '../../notes/kept-notes';
import { useNotes } from '../../run/notes/notes-context';
import { useHost } from '../../state/hooks';
import { Problem } from '../FormParts';
import { JudgeControl } from './JudgeControl';
import { JudgedCard, ScoreBadge } from './JudgedResults';
import { useJudged } from './use-judged';

function Scores({ close }: { close(): void }) {
  const { scores } = useJudged();
  if (scores.length === 0) return null;
  return (
    <Section title="Each turn, on the input that it had">
      <div role="group" aria-label="Scores" className="divide-y overflow-hidden rounded-lg border">
        <Paged items={scores} size={30}>
          {({ span, score, reason }) => (
            <SpanLink
              key={span.key}
              span={span}
              onFollow={close}
              className="grid w-full grid-cols-[9rem_1fr_auto] items-baseline gap-3 px-3 py-1.5 text-left hover:bg-hover"
            >
              <AgentName agent={span.agent} />
              <span className="text-muted wrap-anywhere">{reason}</span>
              <ScoreBadge score={score} />
            </SpanLink>
          )}
        </Paged>
      </div>
    </Section>
  );
}

function Tally() {
  const { rulings, detections, model } = useJudged();
  const total = (count: 'discarded' | 'unsure') => rulings.reduce((sum, ruling) => sum + ruling[count], 0);
  const sentences = [
    `${model} answered ${plural(rulings.length, 'request')} on this run and found ${plural(detections.length, 'fault')}.`,
    total('discarded') > 0 && `Discarded: ${plural(total('discarded'), 'verdict')} with no quote found in the span.`,
    total('unsure') > 0 && `Left out: ${plural(total('unsure'), 'verdict')} of which it was unsure.`,
  ];
  return rulings.length > 0 && <p>{sentences.filter(Boolean).join(' ')}</p>;
}

/** Kept results are not asked for again, so this is the way to a second opinion. */
function Forget() {
  const host = useHost();
  const kept = useNotes()?.judged ?? [];
  const { rulings, running, update } = useJudged();
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => Promise.all(kept.map((note) => changeNote(host, { note, isRemoval: true }))),
    onSuccess: () => update(() => ({ rulings: [], model: undefined, failure: undefined })),
  });
  if (rulings.length === 0 || running) return null;
  return (
    <>
      {error && <Problem failure={failureOf(error)} />}
      <button className="link text-xs" disabled={isPending} onClick={() => mutate()}>
        Forget these results
      </button>
    </>
  );
}

/** Judges the run, or with `spanKey` one turn, and lists all that the judge has said. */
export default function JudgeDialog({ spanKey, close }: { spanKey?: string; close(): void }) {
  const { detections } = useJudged();
  return (
    <Dialog title={spanKey ? 'Judge this turn' : 'Judge this run'} close={close}>
      <div className="space-y-3">
        <p className="text-muted">
          A model reads each step for what rules cannot see: an action that differs from the plan, work that strays from the task,
          or a disagreement that the merge passed over. It also scores each turn. A verdict counts only if its quote is in the
          span, but it can still be wrong.
        </p>
        <JudgeControl within={spanKey} />
        <Tally />
        <Paged items={detections} size={20}>
          {(detection, position) => <JudgedCard key={position} detection={detection} onFollow={close} />}
        </Paged>
        <Scores close={close} />
        <Forget />
      </div>
    </Dialog>
  );
}
