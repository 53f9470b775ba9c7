// Taken at load, so that a team still moves under a test's fake timers.
export const { setImmediate: soon } = globalThis

/** Lets signals, sockets and other members have their turn. */
export const breathe = (): Promise<void> => new Promise((resolve) => void soon(resolve))

/** Settles as `work` does, or rejects with the signal's reason if that comes first. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    else signal.addEventListener('abort', abort, { once: true })
    const release = (): void => signal.removeEventListener('abort', abort)
    work.then(
      (value) => (release(), resolve(value)),
      (error: unknown) => (release(), reject(error)),
    )
  })
}

/** Waits for `work` to settle, but no longer than `ms`. Says whether it did. */
export function settlesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false)
    const settled = (): void => {
      clearTimeout(timer)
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
