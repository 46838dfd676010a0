import { matchAt } from '../../json/text';

export interface Day {
  year: number | undefined;
  month: number;
  day: number;
  /** As in `03/04/2025`: the day may be the month. */
  isAmbiguous?: boolean;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const DAY = String.raw`(\d\d?)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:\.?,?[ -]((?:19|20)\d\d)(?!\d))?`;

const YEAR_FIRST = /(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d|[-.]\d)日?/y;
const YEAR_LAST = /(\d\d?)([-/.])(\d\d?)\2((?:19|20)\d\d)(?!\d)/y;
const DAY_FIRST = new RegExp(String.raw`${DAY}(?:\.? (?:of )?|-)${MONTH}(?![a-z])${YEAR}`, 'iy');
const MONTH_FIRST = new RegExp(
  String.raw`(?<=(?<![a-z])(${MONTH}\.? (?:the )?))${DAY}(?![a-z\d%]|[.:,]\d(?!\d{3}))${YEAR}`,
  'iy',
);
const CLOCK = /(\d\d?)(?::(\d\d)(?::\d\d(?:\.\d+)?)?(?!\d)(?: ?([ap])(?:m|\.m\.)(?![a-z]))?| ?([ap])(?:m|\.m\.)(?![a-z\d]))/iy;

const monthNamed = (name: string) => MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;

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
