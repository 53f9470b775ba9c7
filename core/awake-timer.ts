const STEP_MS = 1000
const LATE_MS = 250

/**
 * A time limit for work outside this process. Returns the way to call it off.
 * It counts in steps, so a laptop's sleep or a stopped process takes one step of it at most.
 */
export function awakeTimer(ms: number, onTimeUp: () => void): () => void {
  let timer: NodeJS.Timeout
  function wait(left: number, mayExtend: boolean): void {
    const step = Math.min(left, STEP_MS)
    const due = performance.now() + step
    timer = setTimeout(() => {
      const rest = left - step
      // After a pause, timers run before the results that arrived during it are read.
      if (mayExtend && rest < STEP_MS && performance.now() - due > LATE_MS) wait(STEP_MS, false)
      else if (rest > 0) wait(rest, mayExtend)
      else onTimeUp()
    }, step)
  }
  wait(ms, true)
  return () => clearTimeout(timer)
}
