import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { FLAG, keyAt } from '../../engine/columns';
import { SPAN_KINDS } from '../../trace/facts';
import { duration } from '../../trace/wording';
import { Section } from '../kit/Fields';
import { KIND_NAMES } from '../kit/KindIcon';
import { useHost, useView } from '../state/hooks';
import { questionQuery } from '../state/session-query';
import { Choices } from './Choices';
import { sideText, withSide } from './sides';
import type { Chosen } from './use-side';

/** Picks two spans of one run. For the second, those most like the first are offered first. */
export function SpanChooser({ run }: { run: Chosen }) {
  const host = useHost();
  const { span: narrowedTo, ...ref } = run.ref;
  const { data: snapshot } = useQuery({ ...questionQuery(host, ref, 'snapshot'), throwOnError: true });
  const firstKey = useView('span') ?? narrowedTo;
  const spans = useMemo(
    () =>
      Array.from(snapshot?.kind ?? [], (kind, row) => {
        const { labels, label, agent, start, flags } = snapshot!;
        const when = Number.isNaN(start[row]) ? `step ${row + 1}` : `at ${duration(start[row]!)}`;
        const detail = [KIND_NAMES[SPAN_KINDS[kind]!], run.summary.agents[agent[row]!], when].filter(Boolean).join(' · ');
        return { id: keyAt(snapshot!, row), title: labels[label[row]!]!, detail, kind, agent: agent[row], flags: flags[row]! };
      }).filter(({ flags }) => !(flags & FLAG.placeholder)),
    [snapshot, run.summary],
  );
  const first = spans.find(({ id }) => id === firstKey);
  type Span = (typeof spans)[number];
  const rank = (span: Span) => Number(span.id === firstKey) * 2 + Number(!(span.flags & FLAG.plumbing));
  const likeness = (span: Span) =>
    4 * Number(span.kind === first!.kind) + 2 * Number(span.title === first!.title) + Number(span.agent === first!.agent);
  const sideAt = (span: string) => sideText({ ...run.view, span });
  return (
    <div className="grid gap-6 sm:grid-cols-2">
      <Section title="First span">
        <Choices
          label="first spans"
          choices={spans.toSorted((x, y) => rank(y) - rank(x))}
          chosen={firstKey ?? ''}
          choose={(span) => host.view.set({ span })}
        />
      </Section>
      <Section title="Second span">
        {first ? (
          <Choices
            label="second spans"
            choices={spans.filter((span) => span !== first).sort((x, y) => likeness(y) - likeness(x))}
            choose={(span) => host.view.go({ ...withSide(host.view.get(), 'a', sideAt(first.id)), b: sideAt(span) })}
          />
        ) : (
          <p className="text-muted">Choose the first span. Everything below the two is compared as well.</p>
        )}
      </Section>
    </div>
  );
}
