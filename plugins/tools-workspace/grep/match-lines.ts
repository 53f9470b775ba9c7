// Runs a search so that no pattern, however slow, keeps other members waiting.
import { setImmediate } from 'node:timers/promises'
import { createContext, Script } from 'node:vm'
import { Worker } from 'node:worker_threads'
import { findAll, type Matches, type Query, type Text } from './find.js'

const INLINE_MS = 40
const LIMIT_MS = 1000
// A large file gets longer, since even a plain word takes time to count in it.
const CHARS_PER_MS = 5000

let timed: { script: Script; context: { work?: () => Matches } } | undefined
let turns = Promise.resolve()
let threads = Promise.resolve<Matches | undefined>(undefined)

/** Searches each text, or gives `undefined` if that takes too long. What is not done in a moment moves to a thread. */
export async function matchLines(query: Query, texts: Text[]): Promise<Matches | undefined> {
  // One search for each turn of the event loop, so that the limits of many do not add up to one long pause.
  await (turns = turns.then(() => setImmediate()))
  const apart = (): Promise<Matches | undefined> => inThread(query, texts)
  return inline(query, texts) ?? (threads = threads.then(apart, apart))
}

/** Only a script's time-out can end a regular expression. */
function inline(query: Query, texts: Text[]): Matches | undefined {
  timed ??= { script: new Script('work()'), context: createContext({}) }
  timed.context.work = () => findAll(query, texts)
  try {
    return timed.script.runInContext(timed.context, { timeout: INLINE_MS }) as Matches
  } catch {
    return undefined
  } finally {
    timed.context.work = undefined
  }
}

async function inThread(query: Query, texts: Text[]): Promise<Matches | undefined> {
  const source = `const { parentPort, workerData } = require('node:worker_threads')
parentPort.postMessage('ready')
parentPort.postMessage((${findAll.toString()})(...workerData))`
  const chars = texts.reduce((sum, [, text]) => sum + text.length, 0)
  const worker = new Worker(source, { eval: true, execArgv: [], env: {}, workerData: [query, texts] })
  let limit: NodeJS.Timeout | undefined
  const matches = await new Promise<Matches | undefined>((resolve) => {
    worker.on('error', () => resolve(undefined))
    worker.on('message', (message: 'ready' | Matches) => {
      if (message === 'ready') limit = setTimeout(resolve, LIMIT_MS + chars / CHARS_PER_MS, undefined)
      else resolve(message)
    })
  })
  clearTimeout(limit)
  await worker.terminate()
  return matches
}
