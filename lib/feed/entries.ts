import type { HistoryEntry } from '../../core/index.js'
import type { FeedItem } from './index.js'

const MAX_RESULT_CHARS = 1000

/** An entry of a member's history, in words. The text is not yet safe to print. */
export function entryItems(entry: HistoryEntry): FeedItem[] {
  switch (entry.kind) {
    case 'mail':
      return entry.messages.map(({ from, text }) => ({ text: `mail from ${from}: ${text}` }))
    case 'reply':
      return entry.parts.flatMap((part): FeedItem[] => {
        if (part.type === 'call') return [{ text: `calls ${part.name} ${JSON.stringify(part.input)}`, tone: 'quiet' }]
        return part.type === 'text' && part.text.trim() ? [{ text: `says: ${part.text}` }] : []
      })
    case 'result': {
      const { name, isError, text } = entry
      const cut = text.length > MAX_RESULT_CHARS ? ' … (`swarm logs --json` has it all)' : ''
      const start = text.slice(0, MAX_RESULT_CHARS).toWellFormed()
      return [{ text: `${name} ${isError ? 'failed' : 'gave'}: ${start}${cut}`, tone: isError ? 'warning' : 'quiet' }]
    }
    case 'summary':
      return [{ text: `summary: ${entry.text}`, tone: 'quiet' }]
  }
}
