const BEAT_MS = 500
const LONGEST_GAP_MS = 3 * BEAT_MS

export interface Clock {
  now(): number
  /** Stands still until `resume`. */
  stop(): void
  /** Says whether it had been stopped. */
  resume(): boolean
  /** From now until the returned function is called, pauses are left out. */
  skipPauses(): () => void
}

/** Milliseconds that this process has run. A long gap between two beats means that it slept, or was stopped. */
export function awakeClock(): Clock {
  let last = performance.now()
  let total = 0
  let isStopped = false
  let beat: NodeJS.Timeout | undefined

  function now(): number {
    const gap = performance.now() - last
    last += gap
    if (!isStopped) total += beat && gap > LONGEST_GAP_MS ? BEAT_MS : gap
    return total
  }

  return {
    now,
    stop() {
      now()
      isStopped = true
    },
    resume() {
      if (!isStopped) return false
      now()
      isStopped = false
      return true
    },
    skipPauses() {
      beat = setInterval(now, BEAT_MS).unref()
      return () => clearInterval(beat)
    },
  }
}
