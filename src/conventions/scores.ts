import { asText } from '../json/value';
import { perLayout, type Attributes } from '../trace/attributes';
import { SCORE_EVENT, SCORE_KEYS, type RecordedScore } from '../trace/score';
import type { Convention } from './convention';

/** The attributes that hold one score. */
interface ScoreKeys extends Partial<Record<Exclude<keyof RecordedScore, 'responseId'>, string>> {
  /** Where the keys themselves say these. */
  known?: Partial<RecordedScore>;
}

/** OpenInference numbers them, as Phoenix's downloads do. */
const NUMBERED = /^((trace\.)?(annotation|evaluation)s\.\d+\.\3\.)name$/;
/** Arize's and Phoenix's tables have a column for each name. */
const NAMED = /^((trace_)?(?:eval|annotation)\.([^.]+)\.)(?:score|label)$/;

const scoreKeysIn = perLayout((keys) => {
  const found = new Map<string, ScoreKeys>();
  for (const key of keys) {
    const numbered = NUMBERED.exec(key);
    const [, prefix, ofTrace, name] = numbered ?? NAMED.exec(key) ?? [];
    if (prefix)
      found.set(prefix, {
        name: numbered ? key : undefined,
        value: `${prefix}score`,
        label: `${prefix}label`,
        explanation: `${prefix}explanation`,
        source: `${prefix}annotator_kind`,
        known: { name: numbered ? undefined : name, isOfTrace: ofTrace !== undefined },
      });
  }
  return keys.includes(SCORE_KEYS.name) ? [SCORE_KEYS, ...found.values()] : [...found.values()];
});

/** An evaluation that failed has neither a value nor a label, and is no score. */
function scoreAt(attributes: Attributes, keys: ScoreKeys): RecordedScore | [] {
  const get = (key: string | undefined) => (key === undefined ? undefined : (attributes.get(key) ?? undefined));
  const name = keys.known?.name ?? asText(get(keys.name));
  const [value, label] = [attributes.number(keys.value!), asText(get(keys.label)) || undefined];
  if (!name || (!Number.isFinite(value) && !label)) return [];
  return {
    name,
    value: Number.isFinite(value) ? value : undefined,
    label,
    explanation: get(keys.explanation),
    source: asText(get(keys.source))?.toLowerCase().replaceAll('_', ' '),
    count: keys.count ? attributes.number(keys.count) : undefined,
    isOfTrace: keys.known?.isOfTrace ?? get(keys.isOfTrace) === true,
    responseId: keys.known ? undefined : attributes.text('gen_ai.response.id'),
  };
}

/** Scores in OpenTelemetry's evaluation events, and in a span's own attributes. */
export const scores: Convention = {
  name: 'Scores',
  describe({ attributes, events }, facts) {
    const own = scoreKeysIn(attributes);
    if (own.length === 0 && events.length === 0) return;
    const found = [
      ...own.flatMap((keys) => scoreAt(attributes, keys)),
      ...events.flatMap((event) => (event.name === SCORE_EVENT ? scoreAt(event.attributes, SCORE_KEYS) : [])),
    ];
    if (found.length > 0) facts.scores ??= found;
  },
};
