export type Cell = string | number | null;

/** What makes a spreadsheet read a cell as a formula. Where `;` or a tab separates cells, one may also begin after those. */
const FORMULA_START = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])|^(?=[\t\r\n])/g;

function cellText(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? String(cell) : '';
  const text = cell.replace(FORMULA_START, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** RFC 4180. An unknown number is an empty cell. */
export const csv = (rows: readonly (readonly Cell[])[]): string => rows.map((row) => `${row.map(cellText).join()}\r\n`).join('');
