import type { ShownRuling } from '../../../judge/judging';
import type { Failure } from '../../../trace/input-error';
import { useNotes } from '../../run/notes/notes-context';
import { useKept } from '../kept';

interface Judged {
  /** Those that were given in this page. */
  rulings: ShownRuling[];
  model?: string;
  failure?: Failure;
  /** `before`: the requests that were answered when it started. */
  running?: { answered: number; of: number; before: string[]; abort: AbortController };
}

const NOT_JUDGED: Judged = { rulings: [] };

/** What the judge has said of the run on show, in the order in which the spans began. */
export function useJudged() {
  const [judged, update] = useKept('judge', NOT_JUDGED);
  const found = useNotes();
  // A kept ruling comes before its copy in the page, since its quotes may have expired.
  const byId = new Map([...judged.rulings, ...(found?.rulings ?? [])].map((ruling) => [ruling.id, ruling]));
  const rulings = [...byId.values()].sort((a, b) => a.moment - b.moment);
  const models = new Set([...(found?.judged ?? []).map(({ author }) => author), judged.model].filter(Boolean));
  const detections = rulings.flatMap((ruling) => ruling.detections);
  return {
    ...judged,
    rulings,
    model: [...models].join(' or '),
    detections,
    conflicts: detections.filter(({ type }) => type === 'ignored-conflict'),
    scores: rulings.flatMap(({ score }) => score ?? []),
    update,
  };
}
