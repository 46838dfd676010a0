import { useEffect } from 'react';
import type { Findings } from '../../../engine/findings';
import { addMark } from '../../../engine/marks';
import type { JudgedDetection } from '../../../judge/judging';
import { plural } from '../../../trace/wording';
import { BadgeButton } from '../../kit/Badge';
import { useFindings } from '../../run/detections/findings-context';
import { useHost, useRun } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { questionQuery } from '../../state/session-query';
import { useJudged } from './use-judged';

const JUDGED_MARK = 'judged: ';

/** The findings with a mark on each judged span and on no other, or `undefined` when they are so already. */
function withMarks(findings: Findings, detections: readonly JudgedDetection[]): Findings | undefined {
  const marks = new Map(
    Array.from(findings.marks, ([key, own]) => [key, own.filter(({ label }) => !label.startsWith(JUDGED_MARK))]),
  );
  for (const { span, title, message } of detections)
    addMark(marks, span.key, { label: JUDGED_MARK + title.toLowerCase(), tone: 'warning', detail: `Model-judged. ${message}` });
  return JSON.stringify([...marks]) === JSON.stringify([...findings.marks]) ? undefined : { ...findings, marks };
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
