import { colorCode } from '../../../lib/feed/index.js'
import { fitted, type Row } from './spans.js'

const EFFECTS = new Map(Object.entries({ strong: 1, quiet: 2, italic: 3, underline: 4 }))

/** The code among 16 colours, and among 256. Those are mid-tones, which read on white and on black. */
const COLORS = new Map(
  Object.entries({
    failure: [31],
    removed: [31],
    added: [32],
    good: [32],
    warning: [33, 130],
    code: [36, 32],
    cyan: [36, 30],
    green: [32, 28],
    yellow: [33, 136],
    magenta: [35, 164],
    blue: [34, 33],
    red: [31, 167],
    orange: [33, 166],
    purple: [35, 98],
    pink: [35, 168],
  }),
)

/** `depth` is in bits, as `getColorDepth` gives it: 1 under NO_COLOR. */
function codeOf(name: string, depth: number): string | number | undefined {
  const [basic, midTone] = COLORS.get(name) ?? []
  if (EFFECTS.has(name) || depth === 1) return EFFECTS.get(name)
  if (name.startsWith('#')) return colorCode(name)
  return midTone && depth >= 8 ? `38;5;${midTone}` : basic
}

/** A row as it is written to the terminal. Whatever it holds, it fits, and its only escape sequences are its styles. */
export const painted = (row: Row, columns: number, depth: number): string =>
  fitted(row, columns)
    .map(({ text, style }) => {
      const codes = text && style?.split(' ').flatMap((name) => codeOf(name, depth) ?? [])
      return codes && codes.length > 0 ? `\x1b[${codes.join(';')}m${text}\x1b[0m` : text
    })
    .join('')
