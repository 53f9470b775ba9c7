import { shellOutput } from './shell-output.js'

// A program takes up to four pipes.
const DESCRIPTORS_EACH = 4
// Two connections for each of 64 model calls, since `fetch` frees one only after the next call has begun.
// Then 64 files that stay open for appending, and Node's own.
const DESCRIPTORS_KEPT = 2 * 64 + 64 + 32
const FEWEST_SLOTS = 8

const waiting = new Set<() => void>()
let slots = FEWEST_SLOTS
let taken = 0
let sized: Promise<void> | undefined

/** Waits until there are descriptors for one more program, first come first served. Returns the way to give them back. */
export async function takeSlot(signal: AbortSignal): Promise<() => void> {
  signal.throwIfAborted()
  await new Promise<void>((resolve, reject) => {
    const leave = (): void => {
      waiting.delete(enter)
      reject(signal.reason)
    }
    const enter = (): void => {
      signal.removeEventListener('abort', leave)
      resolve()
    }
    signal.addEventListener('abort', leave, { once: true })
    waiting.add(enter)
    admit()
    if (waiting.size > 0) sized ??= sizeToLimit()
  })
  return () => {
    taken--
    admit()
  }
}

function admit(): void {
  for (const enter of waiting) {
    if (taken >= slots) return
    taken++
    waiting.delete(enter)
    enter()
  }
}

async function sizeToLimit(): Promise<void> {
  const limit = Number(await shellOutput('ulimit -n')) || Infinity
  slots = Math.max(FEWEST_SLOTS, Math.floor((limit - DESCRIPTORS_KEPT) / DESCRIPTORS_EACH))
  admit()
}
