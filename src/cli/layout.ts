import { grouped } from '../trace/wording';

export const MAX_ROWS = 40;

export const omitted = (count: number): string[] =>
  count > MAX_ROWS ? [`… and ${grouped(count - MAX_ROWS)} more; --json lists all`] : [];

export function table(rows: string[][]): string[] {
  const shown = rows.slice(0, MAX_ROWS);
  const widths = shown[0]?.map((_, column) => Math.max(...shown.map((row) => row[column]!.length))) ?? [];
  const lines = shown.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('  ')
      .trimEnd(),
  );
  return [...lines, ...omitted(rows.length)];
}

export const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
