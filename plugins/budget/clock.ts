const BEAT_MS = 500
const LONGEST_GAP_MS = 3 * BEAT_MS

export interface Clock {
  now(): number
  /** From now until the returned function is called, pauses are left out. */
  skipPauses(): () => void
}

/** Milliseconds that this process has run. A long gap between two beats means that it slept, or was stopped. */
export function awakeClock(): Clock {
  let last = performance.now()
  let total = 0
  let beat: NodeJS.Timeout | undefined

  function now(): number {
    const gap = performance.now() - last
    last += gap
    total += beat && gap > LONGEST_GAP_MS ? BEAT_MS : gap
    return total
  }

  return {
    now,
    skipPauses() {
      beat = setInterval(now, BEAT_MS).unref()
      return () => clearInterval(beat)
    },
  }
}
