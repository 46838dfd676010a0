import { useEffect } from 'react';
import type { Findings } from '../../../engine/findings';
import type { JudgedDetection } from '../../../judge/judging';
import { plural } from '../../../trace/wording';
import { BadgeButton } from '../../kit/Badge';
import { useFindings } from '../../run/detections/findings-context';
import { useHost, useRun } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { questionQuery } from '../../state/session-query';
import { useJudged } from './use-judged';

/** The findings with a mark on each judged span, or `undefined` when none is lacking. */
function withMarks(findings: Findings, detections: readonly JudgedDetection[]): Findings | undefined {
  let marks: Findings['marks'] | undefined;
  for (const { span, title, message } of detections) {
    const label = `judged: ${title.toLowerCase()}`;
    const own = (marks ?? findings.marks).get(span.key) ?? [];
    if (own.some((mark) => mark.label === label)) continue;
    marks ??= new Map(findings.marks);
    marks.set(span.key, [...own, { label, tone: 'warning', detail: `Model-judged. ${message}` }]);
  }
  return marks && { ...findings, marks };
}

/** The run header's badge for the judge's detections. It adds their marks to the rows, whose code so needs none of the judge's. */
export function JudgedCount() {
  const host = useHost();
  const { ref } = useRun();
  const select = useSelect();
  const findings = useFindings();
  const { detections } = useJudged();
  useEffect(() => {
    const marked = findings && withMarks(findings, detections);
    const ofAnySnapshot = questionQuery(host, ref, 'findings').queryKey.slice(0, -1);
    if (marked)
      host.queries.setQueriesData({ queryKey: ofAnySnapshot, predicate: ({ state }) => state.data === findings }, marked);
  });
  if (detections.length === 0) return null;
  return (
    <BadgeButton tone="accent" title="Go to the first of them" onClick={() => select.jump(detections[0]!.span.key)}>
      {plural(detections.length, 'model-judged detection')}
    </BadgeButton>
  );
}
