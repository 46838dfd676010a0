import { matchAt } from '../../json/text';

export interface Day {
  year: number | undefined;
  month: number;
  day: number;
  /** As in `03/04/2025`: the day may be the month. */
  isAmbiguous?: boolean;
}

/** In English, short and long, then in German, French, Spanish, Italian, Portuguese and Dutch. */
const MONTHS = [
  'jan january januar janvier enero gennaio janeiro januari',
  'feb february februar février febrero febbraio fevereiro februari',
  'mar march märz mars marzo março maart',
  'apr april avril abril aprile',
  'may mai mayo maggio maio mei',
  'jun june juni juin junio giugno junho',
  'jul july juli juillet julio luglio julho',
  'aug august août agosto augustus',
  'sep sept september septembre septiembre settembre setembro',
  'oct october oktober octobre octubre ottobre outubro',
  'nov november novembre noviembre novembro',
  'dec december dezember décembre diciembre dicembre dezembro',
].map((names) => names.split(' '));
const MONTH = `(${MONTHS.flat().join('|')})`;
const DAY = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:\.?,?(?: de)?[ -]((?:19|20)\d\d)(?!\d))?`;

const YEAR_FIRST = /(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d|[-.]\d)日?/y;
const YEAR_LAST = /(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d)(?!\d)/y;
const DAY_FIRST = new RegExp(String.raw`${DAY}(?:\.? (?:of |de )?|-)${MONTH}(?![a-z])${YEAR}`, 'iy');
const MONTH_FIRST = new RegExp(
  String.raw`(?<=(?<![a-z])(${MONTH}\.? (?:the )?))${DAY}(?![a-z\d%]|[.:,]\d(?!\d{3}))${YEAR}`,
  'iy',
);
/** The second day of `June 12-15`. */
const RANGE_END = new RegExp(String.raw`(?<=(?<![a-z])${MONTH}\.? \d\d?\s?[-–]\s?)${DAY}(?![a-z\d%:])${YEAR}`, 'iy');
const CLOCK = /(\d\d?)(?::(\d\d)(?::\d\d(?:\.\d+)?)?(?!\d)(?: ?([ap])(?:m|\.m\.)(?![a-z]))?| ?([ap])(?:m|\.m\.)(?![a-z\d]))/iy;

const monthNamed = (name: string) => MONTHS.findIndex((names) => names.includes(name.toLowerCase())) + 1;

function anyDayAt(text: string, at: number): (Day & { from: number; to: number }) | undefined {
  const dated = (match: string[], year: string | undefined, month: number, day: string, from = at) => ({
    year: year === undefined ? undefined : Number(year),
    month,
    day: Number(day),
    from,
    to: at + match[0]!.length,
  });
  let match = matchAt(YEAR_FIRST, text, at);
  if (match) return dated(match, match[1], Number(match[2]), match[3]!);
  if ((match = matchAt(YEAR_LAST, text, at))) {
    const [day, month] = Number(match[3]) > 12 ? [match[3]!, match[1]!] : [match[1]!, match[3]!];
    return { ...dated(match, match[4], Number(month), day), isAmbiguous: Number(day) <= 12 };
  }
  if ((match = matchAt(DAY_FIRST, text, at))) return dated(match, match[3], monthNamed(match[2]!), match[1]!);
  if ((match = matchAt(RANGE_END, text, at))) return dated(match, match[3], monthNamed(match[1]!), match[2]!);
  match = matchAt(MONTH_FIRST, text, at);
  return match ? dated(match, match[4], monthNamed(match[2]!), match[3]!, at - match[1]!.length) : undefined;
}

/** The date whose first digit is at `at`. It begins earlier where the month's name comes first. */
export function dayAt(text: string, at: number): (Day & { from: number; to: number }) | undefined {
  const date = anyDayAt(text, at);
  return date && date.month >= 1 && date.month <= 12 && date.day >= 1 && date.day <= 31 ? date : undefined;
}

/** The time of day that begins at `at`, in minutes after midnight. */
export function timeAt(text: string, at: number): { minutes: number; to: number } | undefined {
  const match = matchAt(CLOCK, text, at);
  if (!match) return undefined;
  const [hours, minutes, half] = [Number(match[1]), Number(match[2] ?? 0), (match[3] ?? match[4])?.toLowerCase()];
  if (hours > 24 || minutes > 59) return undefined;
  return { minutes: (half ? (hours % 12) + (half === 'p' ? 12 : 0) : hours) * 60 + minutes, to: at + match[0].length };
}

/** A date without a year is that day of any year. */
export const isSameDay = (a: Day, b: Day): boolean =>
  (a.year === undefined || b.year === undefined || a.year === b.year) &&
  ((a.month === b.month && a.day === b.day) ||
    (Boolean(a.isAmbiguous ?? b.isAmbiguous) && a.month === b.day && a.day === b.month));
