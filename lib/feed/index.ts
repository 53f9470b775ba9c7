import { HOST, printable, USER, type SwarmEvent } from '../../core/index.js'
import { answersSoFar } from './so-far.js'

const CODES = new Map(
  Object.entries({
    red: '31',
    green: '32',
    yellow: '33',
    blue: '34',
    magenta: '35',
    cyan: '36',
    orange: '38;5;208',
    purple: '38;5;141',
    pink: '38;5;212',
  }),
)
const MAX_LINES = 6
const MAX_CHARS = 600

export interface FeedItem {
  /** Absent for the host's own notices. */
  member?: string
  text: string
  tone?: 'quiet' | 'warning'
}

/** What is worth a line of progress. The text is not yet safe to print. `redact` sees a text before it is cut. */
export function feedItem(event: SwarmEvent, redact = (text: string): string => text): FeedItem | undefined {
  const brief = (text: string): string => cut(redact(text))
  switch (event.type) {
    case 'started':
      return {
        text: `${event.resumed ? 'Resumed' : 'Started'} team ${event.team}: ${brief(event.members.map(({ name }) => name).join(', '))}`,
      }
    case 'text':
      return { member: event.member, text: event.text.trim() }
    case 'tool_start':
      return event.toolName === 'SendMessage'
        ? undefined
        : {
            member: event.member,
            text: `${event.toolName === 'Bash' ? '$' : '·'} ${brief(event.description)}`,
            tone: 'quiet',
          }
    case 'tool_end':
      return event.isError ? { member: event.member, text: `✗ ${brief(event.text.trim())}`, tone: 'quiet' } : undefined
    case 'message': {
      const { type, from, to, text, delivery } = event.message
      if (type !== 'text' || delivery !== 'wake' || from === HOST) return undefined
      return { member: from, text: `→ ${to}: ${to === USER ? text : brief(text)}` }
    }
    case 'member_changed': {
      const { name, state, detail = '' } = event.member
      return state === 'failed' || state === 'stopped'
        ? { member: name, text: `${state}. ${detail}`, tone: 'warning' }
        : undefined
    }
    case 'step_end':
      return event.retryMs === undefined
        ? undefined
        : { member: event.member, text: `will try again: ${brief(event.error ?? '')}`, tone: 'quiet' }
    case 'approval':
    case 'answer_held': {
      const { workerName, status, answer, topic, description } = event.request
      const text = answer
        ? `${status} by ${answer.by}: ${brief(description)}`
        : `waits for approval${topic ? ` [${topic}]` : ''}: ${brief(description)}`
      const soFar = answersSoFar(event.request).map(([label, fact]) => `${label}: ${brief(fact)}`)
      return { member: workerName, text: [text, ...soFar].join('\n'), tone: answer ? 'quiet' : 'warning' }
    }
    case 'notice':
      return { member: event.member, text: event.text, tone: event.level === 'warning' ? 'warning' : undefined }
    case 'quiet':
      return { text: `The team is quiet: ${event.status}.${event.reason ? ` ${event.reason}` : ''}` }
    default:
      return undefined
  }
}

function cut(text: string): string {
  if (text.length <= MAX_CHARS && !text.includes('\n')) return text
  const start = text.slice(0, MAX_CHARS).split('\n').slice(0, MAX_LINES).join('\n').toWellFormed()
  return start.length < text.length ? `${start} …` : text
}

/** The SGR code for a member's colour. */
export function colorCode(color: string): string {
  const channels = color.match(/[\da-f]{2}/gi)?.map((pair) => Number.parseInt(pair, 16))
  return color.startsWith('#') && channels ? `38;2;${channels.join(';')}` : (CODES.get(color) ?? '39')
}

/** Returns the way to make an event a line. Every further line of a text is marked, so that none can pose as another's. */
export function createFeed(hasColors: boolean): (event: SwarmEvent) => string | undefined {
  const colors = new Map<string, string>()
  const paint = (code: string | undefined, text: string): string =>
    hasColors && code ? `\x1b[${code}m${text}\x1b[0m` : text
  return (event) => {
    const members = event.type === 'started' ? event.members : event.type === 'member_changed' ? [event.member] : []
    for (const { name, color } of members) colors.set(name, colorCode(color))
    const item = feedItem(event)
    if (!item) return undefined
    // A reader of plain lines answers from another terminal, by id.
    const id =
      (event.type === 'approval' || event.type === 'answer_held') && !event.request.answer
        ? ` (${event.request.id})`
        : ''
    const label =
      item.member === undefined ? paint('1', '*') : paint(colors.get(item.member) ?? '1', `[${item.member}]`)
    return `${label} ${paint(item.tone && { quiet: '2', warning: '33' }[item.tone], printable(item.text).replaceAll('\n', '\n  │ '))}${id}`
  }
}
