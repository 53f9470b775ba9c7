import { createInterface, type Key } from 'node:readline'
import { PassThrough } from 'node:stream'
import { printable } from '../../../core/index.js'
import { widthOf } from './wrap.js'

/** Stands for a pasted line break, which must not send the line. */
const BREAK = '\u2424'

export interface Editor {
  text(): string
  press(text: string | undefined, key: Key): void
  insert(text: string): void
  /** Empties the line, and returns what it held. */
  take(): string
  /** The part around the cursor that fits. */
  view(columns: number): { text: string; cursor: number }
}

/** A line with readline's editing keys, which draws nothing itself. */
export function createEditor(): Editor {
  const lines = createInterface({ input: new PassThrough(), terminal: true, historySize: 0 })
  // Ctrl-Z would stop every member with the host.
  lines.on('SIGTSTP', () => {})
  const text = (): string => lines.line.replaceAll(BREAK, '\n')
  const shown = (part: string): string[] => [...printable(part).replaceAll('\t', ' ')]
  return {
    text,
    press: (typed, key) => lines.write(typed, key),
    insert: (pasted) => lines.write(pasted.replace(/\r\n?|[\n\u2028\u2029]/g, BREAK)),
    take() {
      const held = text()
      for (const name of ['e', 'u']) lines.write(null, { ctrl: true, name })
      return held
    },
    view(columns) {
      const { line, cursor } = lines
      const before = shown(line.slice(Math.max(0, cursor - columns), cursor))
      const after = shown(line.slice(cursor, cursor + columns))
      while (before.length > 0 && widthOf(before.join('')) >= columns) before.shift()
      while (after.length > 0 && widthOf([...before, ...after].join('')) > columns) after.pop()
      return { text: [...before, ...after].join(''), cursor: widthOf(before.join('')) }
    },
  }
}
