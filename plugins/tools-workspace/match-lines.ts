import { setImmediate } from 'node:timers/promises'
import { createContext, Script } from 'node:vm'

const LIMIT_MS = 1000

/** Each file's matching lines, by their numbers from 1. */
export type Matches = Map<string, [number: number, line: string][]>

let timed: { script: Script; context: { work?: () => void } } | undefined
let queue = Promise.resolve()

/**
 * Finds up to `maxLines` lines in each text, or gives `undefined` if that takes too long.
 * A regular expression can take for ever, and would stop the whole host. Only a script's time-out can end one.
 */
export async function matchLines(
  regex: RegExp,
  texts: [path: string, text: string][],
  maxLines: number,
): Promise<Matches | undefined> {
  // One search for each turn of the event loop, so that the limits of many do not add up to one long pause.
  await (queue = queue.then(() => setImmediate()))
  const matches: Matches = new Map()
  timed ??= { script: new Script('work()'), context: createContext({}) }
  timed.context.work = () => {
    for (const [path, text] of texts) {
      const lines: [number, string][] = []
      for (const [index, line] of text.split(/\r?\n/).entries())
        if (regex.test(line) && lines.push([index + 1, line]) === maxLines) break
      if (lines.length > 0) matches.set(path, lines)
    }
  }
  try {
    timed.script.runInContext(timed.context, { timeout: LIMIT_MS })
    return matches
  } catch {
    return undefined
  } finally {
    timed.context.work = undefined
  }
}
