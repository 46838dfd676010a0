import type { Micros } from '../../trace/time';

const two = (number: number) => String(number).padStart(2, '0');

/** A moment in the reader's time zone, as `2027-01-02 09:41:07`. */
export function clock(micros: Micros): string {
  const date = new Date(micros / 1000);
  if (Number.isNaN(date.getTime())) return '';
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())} ${two(date.getHours())}:${two(date.getMinutes())}:${two(date.getSeconds())}`;
}
