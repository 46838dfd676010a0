import { asNumber, asText } from '../../json/value';
import { after, unitOfEpoch, UNITS, type Instant, type Unit } from '../../trace/time';
import { spanTime } from '../notices';
import type { RecordContext } from '../format';
import type { FlatFields } from './flat-fields';

const UNIT_SUFFIXES: [RegExp, Unit][] = [
  // ClickHouse's column.
  [/^Duration$|(?:_n|N)(?:s|anos?)$/, 'ns'],
  [/(?:_u|U)s$|(?:_m|M)icros$/, 'us'],
  [/(?:_m|M)(?:s|illis)$/, 'ms'],
  [/(?:_s|S)(?:econds)?$/, 's'],
];

const unitOfKey = (key = '') => UNIT_SUFFIXES.find(([suffix]) => suffix.test(key))?.[1];

export const timeOf = (fields: FlatFields, field: 'start' | 'end', context: RecordContext): Instant | undefined =>
  spanTime(context, fields.get(field), unitOfKey(fields.key(field)));

const SECONDS: Record<string, number> = { d: 86_400, h: 3600, m: 60, s: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9 };
const ISO_DURATION = /^P(?=.*\d)(?:\d+D)?(?:T(?:[\d.,]+[HMS])+)?$/i;
const WITH_UNITS = /^(?:\d+(?:\.\d+)? ?(?:[mµun]s|[dhms]) ?)+$/;
const CLOCK = /^(?:(\d+)(?:\.| days?,? ))?(\d+):(\d\d):(\d\d(?:\.\d+)?)$/;

/** A duration that names its units: `PT1M43.7S`, Go's `1m43.7s`, or `00:01:43.7` as .NET, Python and databases write it. */
function secondsIn(text: string): number | undefined {
  const clock = CLOCK.exec(text);
  if (clock) return ['d', 'h', 'm', 's'].reduce((sum, unit, at) => sum + Number(clock[at + 1] ?? 0) * SECONDS[unit]!, 0);
  if (!ISO_DURATION.test(text) && !WITH_UNITS.test(text)) return undefined;
  const parts = [...text.toLowerCase().matchAll(/([\d.,]+) ?([mµun]s|[dhms])/g)];
  const seconds = parts.reduce((sum, [, count, unit]) => sum + Number(count!.replace(',', '.')) * SECONDS[unit!]!, 0);
  return Number.isNaN(seconds) ? undefined : seconds;
}

/** The recorded end, else the start plus a duration whose unit its name or the start's own unit tells. */
export function endOf(fields: FlatFields, start: Instant | undefined, context: RecordContext): Instant | undefined {
  const end = timeOf(fields, 'end', context);
  const duration = fields.get('duration');
  if (end || !start || duration === undefined) return end;
  if (Array.isArray(duration)) {
    const [seconds = -1, nanos = 0] = duration.map(asNumber);
    return seconds < 0 ? undefined : after(start, seconds * UNITS.s + nanos);
  }
  const epoch = asNumber(fields.get('start'));
  const unit = unitOfKey(fields.key('duration')) ?? unitOfKey(fields.key('start')) ?? (epoch ? unitOfEpoch(epoch) : undefined);
  const length = asNumber(duration);
  if (length !== undefined && unit) return after(start, length * UNITS[unit]);
  const seconds = secondsIn(asText(duration) ?? '');
  return seconds === undefined ? undefined : after(start, seconds * UNITS.s);
}
