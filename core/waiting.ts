import { awakeTimer } from './awake-timer.js'

// Taken at load, so that a team still moves under a test's fake timers.
export const { setImmediate: onNextLoop } = globalThis

/** Lets signals, sockets and other members have their turn. */
export const yieldToEventLoop = (): Promise<void> => new Promise((resolve) => void onNextLoop(resolve))

const waits = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>()

/** One listener serves all of a signal's waits, since adding and removing one is slow. */
function waitsOf(signal: AbortSignal): Set<(reason: unknown) => void> {
  const known = waits.get(signal)
  if (known) return known
  const rejects = new Set<(reason: unknown) => void>()
  waits.set(signal, rejects)
  signal.addEventListener('abort', () => rejects.forEach((reject) => reject(signal.reason)), { once: true })
  return rejects
}

/** Settles as `work` does, or rejects with the signal's reason if that comes first. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason)
    const rejects = waitsOf(signal).add(reject)
    work.then(
      (value) => {
        rejects.delete(reject)
        resolve(value)
      },
      (error: unknown) => {
        rejects.delete(reject)
        reject(error)
      },
    )
  })
}

/** Waits for `work` to settle, but no longer than `ms`. Says whether it did. */
export function settlesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = awakeTimer(ms, () => resolve(false))
    const settled = (): void => {
      cancel()
      resolve(true)
    }
    work.then(settled, settled)
  })
}

/** Returns a function that runs jobs one at a time, in the order given. */
export function oneAtATime(): <T>(job: () => T | Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve()
  return (job) => {
    const result = last.then(job)
    last = result.then(ignore, ignore)
    return result
  }
}

export function ignore(): void {}
