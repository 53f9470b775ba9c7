import { setTimeout as sleep } from 'node:timers/promises'

/** Resolves when the work settles, the time is up or the signal aborts. It leaves no timer behind. */
export async function waitAtMost(ms: number, work: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  const over = new AbortController()
  const end = (): void => over.abort()
  signal?.addEventListener('abort', end)
  if (!signal?.aborted) await Promise.race([work, sleep(ms, undefined, { signal: over.signal })]).then(end, end)
  signal?.removeEventListener('abort', end)
}
