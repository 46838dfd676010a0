import type { Analysis } from '../analysis/analyse';
import { agentTable, type AgentRow } from '../analysis/usage/agent-rows';
import type { Cost } from '../analysis/usage/cost';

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

const basisOf = ({ knownUsd, unpriced, isEstimated }: Cost) =>
  knownUsd === null ? null : unpriced.length > 0 ? 'partial' : isEstimated ? 'estimated' : 'recorded';

const COLUMNS: Record<string, (row: AgentRow) => Cell> = {
  agent: (row) => row.name,
  turns: (row) => row.turns,
  spans: (row) => row.spanCount,
  errors: (row) => row.errors,
  own_ms: (row) => row.ownTime / 1000,
  waiting_ms: (row) => row.waitingTime / 1000,
  input_tokens: (row) => row.inputTokens,
  cached_tokens: (row) => row.cachedTokens,
  output_tokens: (row) => row.outputTokens,
  reasoning_tokens: (row) => row.reasoningTokens,
  cost_usd: ({ cost }) => cost.knownUsd && Number(cost.knownUsd.toFixed(8)),
  cost_basis: ({ cost }) => basisOf(cost),
};

/** Without this mark, Excel reads the file in the system's code page. */
const UTF8_MARK = '\ufeff';

/** One row per agent, and one for what was spent outside them. `prices` is the text of a price table, which overrides the library's. A `note` gets a last column, where it disturbs no program. */
export async function agentTableCsv(analysis: Analysis, prices?: string, note?: string): Promise<string> {
  const table = await agentTable(analysis, prices);
  const rows = table.rows.concat(table.outsideRow ?? []);
  const columns = note ? { ...COLUMNS, note: () => note } : COLUMNS;
  return UTF8_MARK + csv([Object.keys(columns), ...rows.map((row) => Object.values(columns).map((cell) => cell(row)))]);
}
