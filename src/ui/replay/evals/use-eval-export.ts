import { useState } from 'react';
import { travelling } from '../../../api/notes';
import type { JudgedFlag, Remarks } from '../../../export/eval-cases';
import { failureOf } from '../../../trace/input-error';
import { plural } from '../../../trace/wording';
import { saveFile } from '../../kit/save-file';
import { useNotes } from '../../run/notes/notes-context';
import { useHost, useRun } from '../../state/hooks';
import { serverOf } from '../../state/host';
import { useJudged } from '../judge/use-judged';
import { runView, useKept } from '../kept';

/** A score this low flags its turn. */
const LOW_SCORE = 2;

/** Downloads eval cases. A turn's remarks are kept, so that they are in the file of every flagged turn too. */
export function useEvalExport() {
  const host = useHost();
  const { ref } = useRun();
  const { detections, scores } = useJudged();
  const [remarks, updateRemarks] = useKept<Record<string, Remarks>>('remarks', {});
  const found = useNotes();
  const [status, setStatus] = useState('');
  const judged = [
    ...detections.map(({ span, type }): JudgedFlag => [span.key, type]),
    ...scores.filter(({ score }) => score <= LOW_SCORE).map(({ span }): JudgedFlag => [span.key, 'low-score']),
  ];

  async function save(within?: string): Promise<void> {
    const address = new URL(`?${runView(host, ref.run)}`, host.base).href;
    try {
      const { name, text, count, redacted } = await host.engine.ask(ref, 'evalCases', {
        within,
        judged,
        remarks,
        notes: found && travelling(found),
        address,
        server: serverOf(host),
      });
      if (count === 0) return setStatus('No detection lies in an agent’s turn.');
      saveFile(new Blob([text], { type: 'application/jsonl' }), name);
      setStatus(`Downloaded ${plural(count, 'case')}${redacted > 0 ? `, with ${plural(redacted, 'credential')} removed` : ''}.`);
    } catch (error) {
      setStatus(failureOf(error).cause);
    }
  }
  return { judged, remarks, updateRemarks, status, save };
}
