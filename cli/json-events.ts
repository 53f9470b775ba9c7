import { once } from 'node:events'
import type { Team } from '../core/index.js'
import { print } from './exit.js'

const MAX_UNREAD_BYTES = 4 * 1024 * 1024

/** Sends whatever a config or a plugin prints to stderr. */
export function reserveStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr)
}

/** Prints each event but the result, which comes last, after the clean-ups. A slow reader slows the team, and loses nothing. */
export function printEvents({ hooks }: Team): void {
  let drained: Promise<unknown> | undefined
  hooks.onEvent.tap('json', (event) => {
    if (event.type !== 'result' && event.type !== 'text_delta') print(JSON.stringify(event))
  })
  hooks.onStep.tap('json', async () => {
    if (process.stdout.writableLength < MAX_UNREAD_BYTES) return
    drained ??= once(process.stdout, 'drain')
      .catch(() => {})
      .finally(() => (drained = undefined))
    await drained
  })
}
