import { InputError } from '../trace/input-error';
import { RUN_STATUSES, SORT_KEYS, type RunQuery, type RunSort } from './source';

const TEXTS = ['service', 'text', 'detection', 'agent', 'tool', 'model', 'conversation', 'cursor'] as const;
const NUMBERS = ['from', 'to', 'minTokens', 'minCostUsd', 'limit'] as const;
const FLAGS = ['hasNotes', 'showsPlain'] as const;
const ATTRIBUTE = 'attr.';

/** A query as an address spells it, such as `tool=refund&attr.user.id=42&sort=-cost`. */
export function queryToParams(query: RunQuery): URLSearchParams {
  const { score, sort, attributes = [] } = query;
  const entries: [string, string | number | undefined][] = [
    ...[...TEXTS, ...NUMBERS, 'status' as const, 'verdict' as const].map((key): [string, string | number | undefined] => [
      key,
      query[key],
    ]),
    ...FLAGS.map((key): [string, number | undefined] => [key, query[key] ? 1 : undefined]),
    ['score', score?.name],
    ['scoreMin', score?.min],
    ['scoreMax', score?.max],
    ['scoreIs', score?.value],
    ['sort', sort && (sort.isAscending ? sort.by : `-${sort.by}`)],
    ...attributes.map(([key, value]): [string, string] => [ATTRIBUTE + key, value]),
  ];
  return new URLSearchParams(entries.flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])));
}

/** No run could match such a query, and an empty list would not say why. */
export function checkPeriod({ from = -Infinity, to = Infinity }: RunQuery): void {
  if (from > to) throw new InputError('The period ends before it starts.', 'Change its start or its end.');
}

function sortFrom(text = ''): RunSort | undefined {
  const by = text.replace(/^-/, '');
  const isKnown = by.startsWith('score:') || SORT_KEYS.some((key) => key === by);
  return isKnown ? { by: by as RunSort['by'], isAscending: by === text } : undefined;
}

/** Reads what `queryToParams` wrote. A value that makes no sense is left out. */
export function queryFromParams(params: URLSearchParams): RunQuery {
  const text = (key: string) => params.get(key) || undefined;
  const number = (key: string) => (Number.isFinite(Number(text(key))) ? Number(text(key)) : undefined);
  const oneOf = <Value extends string>(key: string, values: readonly Value[]) => values.find((value) => value === text(key));
  const name = text('score');
  const attributes = [...params].flatMap(([key, value]): [string, string][] =>
    key.startsWith(ATTRIBUTE) ? [[key.slice(ATTRIBUTE.length), value]] : [],
  );
  const query: RunQuery = {
    status: oneOf('status', RUN_STATUSES),
    verdict: oneOf('verdict', ['right', 'wrong', 'none']),
    score: name ? { name, min: number('scoreMin'), max: number('scoreMax'), value: text('scoreIs') } : undefined,
    attributes: attributes.length > 0 ? attributes : undefined,
    sort: sortFrom(text('sort')),
  };
  for (const key of TEXTS) query[key] = text(key);
  for (const key of NUMBERS) query[key] = number(key);
  for (const key of FLAGS) query[key] = text(key) === '1' || undefined;
  return query;
}
