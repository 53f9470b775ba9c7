import { createHmac } from 'node:crypto'
import type { Plugin } from '../../core/index.js'
import { mayHoldSecret, replaceSecrets, unsettledFrom } from '../../lib/secrets/replace.js'
import { maskedValues } from '../../lib/services/marks.js'
import { markKey } from './key.js'

const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g
// An image, or a provider's signature. One changed character would spoil it.
const isBlob = (text: string): boolean => text.length > 1000 && !/[^\w+/=-]/.test(text)

/** Replaces each credential by a stable mark before it reaches a model, a stored file or a UI. */
export const maskSecrets = (): Plugin => ({
  name: 'mask-secrets',
  apply(swarm) {
    let key: string | undefined

    function hide(text: string, values?: Map<string, string>): string {
      if (!mayHoldSecret(text)) return text
      const masked = replaceSecrets(text, (value) => {
        const digest = createHmac('sha256', (key ??= markKey(swarm))).update(`mark ${value}`)
        const mark = `[masked-${digest.digest('hex').slice(0, 12)}]`
        values?.set(mark, value)
        return mark
      })
      // Signed and chained lines are masked twice, and the second time must find nothing.
      return masked === text ? text : hide(masked, values)
    }

    function hideInString(literal: string): string {
      if (!mayHoldSecret(literal.replaceAll('\\t', ' ').replaceAll('\\"', '"'))) return literal
      const text = JSON.parse(literal) as string
      const masked = isBlob(text) ? text : hide(text)
      return masked === text ? literal : JSON.stringify(masked)
    }

    swarm.secrets.setMask({
      text: (text) => hide(text),
      json: (json) => json.replace(JSON_STRING, hideInString),
      settled: unsettledFrom,
    })
    swarm.provide(maskedValues, (text) => {
      const values = new Map<string, string>()
      return { text: hide(text, values), values }
    })
  },
})
