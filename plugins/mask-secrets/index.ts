import { createHmac } from 'node:crypto'
import type { Plugin } from '../../core/index.js'
import { mayHoldSecret, replaceSecrets, unsettledFrom } from '../../lib/secrets/replace.js'
import { maskedValues } from '../../lib/services/marks.js'
import { mapJsonStrings } from './json-strings.js'
import { markKey } from './key.js'

const SHORTEST_SECRET = 10
const [LEAST_REMEMBERED, MOST_REMEMBERED] = [200, 100_000]
// An image, or a provider's signature. One changed character would spoil it.
const isBlob = (text: string): boolean => text.length > 1000 && !/[^\w+/=-]/.test(text)

/** Replaces each credential by a stable mark before it reaches a model, a stored file or a UI. */
export const maskSecrets = (): Plugin => ({
  name: 'mask-secrets',
  apply(swarm) {
    let key: string | undefined

    // A result is masked again on its way to the transcript and to each UI.
    let lastClean = ''

    function clean(text: string): string {
      if (text.length >= LEAST_REMEMBERED && text.length <= MOST_REMEMBERED) lastClean = text
      return text
    }

    function hide(text: string, values?: Map<string, string>): string {
      if (text.length < SHORTEST_SECRET || text === lastClean) return text
      if (!mayHoldSecret(text)) return clean(text)
      const masked = replaceSecrets(text, (value) => {
        const digest = createHmac('sha256', (key ??= markKey(swarm))).update(`mark ${value}`)
        const mark = `[masked-${digest.digest('hex').slice(0, 12)}]`
        values?.set(mark, value)
        return mark
      })
      // Signed and chained lines are masked twice, and the second time must find nothing.
      return masked === text ? clean(text) : hide(masked, values)
    }

    swarm.secrets.setMask({
      text: (text) => hide(text),
      json: (json) => mapJsonStrings(json, (text) => (isBlob(text) ? text : hide(text))),
      settled: unsettledFrom,
    })
    swarm.provide(maskedValues, (text) => {
      const values = new Map<string, string>()
      return { text: hide(text, values), values }
    })
  },
})
