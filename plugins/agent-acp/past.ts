import * as z from 'zod'
import { renderMail, textOf, type HistoryEntry } from '../../core/index.js'
import { SERVER } from './settings.js'

const MAX_RECAP_CHARS = 40_000

/** Kept in the transcript, so that it reaches whichever process holds the member next. */
const mark = z.object({ sessionId: z.string(), costUsd: z.number(), isTurnOver: z.boolean() })
type Mark = z.infer<typeof mark>

export const markOf = (entry?: HistoryEntry): Mark | undefined =>
  entry?.kind === 'reply' ? mark.safeParse(entry.parts[0]?.meta?.acp).data : undefined

/** The start of a new session's first prompt. */
export function briefing(instructions: string, history: HistoryEntry[]): string {
  const recap = history.map(recapOf).filter(Boolean).join('\n').slice(-MAX_RECAP_CHARS).toWellFormed()
  return [
    instructions,
    `# Tools\nThe team's tools, such as SendMessage, are those of the MCP server "${SERVER}". Use your own for files and commands.`,
    recap && `# Your work so far\nYour earlier session could not be loaded. This is the end of its record.\n${recap}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

function recapOf(entry: HistoryEntry): string {
  if (entry.kind === 'mail') return renderMail(entry.messages)
  if (entry.kind === 'result') return `${entry.name} gave: ${JSON.stringify(entry.text.slice(0, 500))}`
  if (entry.kind === 'summary') return entry.text
  const [first] = entry.parts
  if (first?.type === 'call') return `You called ${first.name}: ${JSON.stringify(first.input).slice(0, 500)}`
  return textOf(entry.parts) && `You said: ${textOf(entry.parts)}`
}

/** Nothing tells whether the agent stored the prompt that was under way, so its mail is quoted again. */
export function cutOffNote(history: HistoryEntry[]): string {
  const open = history.slice(history.findLastIndex((entry) => markOf(entry)?.isTurnOver) + 1)
  const mail = renderMail(open.flatMap((entry) => (entry.kind === 'mail' ? entry.messages : [])))
  return `Your last turn was cut off. If a call was running, its outcome is unknown: check before you make it again. Go on with the mail that you were working on.\n${mail}`
}
