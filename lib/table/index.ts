import { eastAsianWidth } from 'get-east-asian-width'
import { printable, type Usage } from '../../core/index.js'

// Neither this nor the grouping of digits uses `Intl`, whose first use takes as long as Node's own start.
const stringWidth = (text: string): number =>
  [...text.replace(/\p{M}/gu, '')].reduce((sum, each) => sum + eastAsianWidth(each.codePointAt(0) ?? 0), 0)

/** Aligned columns. A cell is one line, whatever it holds. */
export function table(rows: (string | undefined)[][]): string {
  const cells = rows.map((row) => row.map((cell = '') => oneLine(cell)))
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => stringWidth(row[column] ?? ''))))
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell))
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')
}

export const oneLine = (text: string): string => printable(text).replaceAll('\n', '\\n').replaceAll('\t', ' ')

export const indent = (text: string): string => printable(text).replace(/^/gm, '  ')

export const USAGE_HEADS = ['STEPS', 'TOKENS IN', 'CACHED', 'OUT', 'COST']

export const usageCells = ({ steps, inputTokens, cachedInputTokens, outputTokens, costUsd }: Usage): string[] => [
  ...[steps, inputTokens, cachedInputTokens, outputTokens].map((count) =>
    String(count).replace(/\B(?=(\d{3})+$)/g, ','),
  ),
  costUsd === undefined ? '-' : `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`,
]
