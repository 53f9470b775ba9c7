import { messageOf, type Swarm } from '../../core/index.js'

const FLUSH_MS = 2000

export type Warn = (cause: unknown) => void

export function warnOnce(swarm: Swarm): Warn {
  let hasWarned = false
  return (cause) => {
    if (hasWarned) return
    hasWarned = true
    const why = swarm.secrets.redact(messageOf(cause instanceof AggregateError ? cause.errors[0] : cause))
    const text = `Traces are not reaching the collector (${why}). Check its address and headers.`
    swarm.emit({ type: 'notice', level: 'warning', text })
  }
}

/** The SDK's own limits are 10 s and more, and a provider that is passed in may have none. */
export async function flushBriefly(flush: () => Promise<void>, warn: Warn): Promise<void> {
  let timer: NodeJS.Timeout | undefined
  const late = new Promise((_, reject) => {
    timer = setTimeout(reject, FLUSH_MS, new Error(`nothing was accepted within ${FLUSH_MS / 1000} s`))
  })
  await Promise.race([flush(), late]).catch(warn)
  clearTimeout(timer)
}
