import type { PermissionRequest } from '../../../core/index.js'
import type { Layout } from './layout.js'
import { lastRows, lookOf, pageRows } from './pane.js'
import { headerRow, rosterRows } from './roster.js'
import { requestRows, reviewRows } from './rows.js'
import { span, spread, type Row } from './spans.js'
import { openTasksRow } from './tasks.js'
import { forPerson, paneItems, type View } from './view.js'
import { oneLine, shortened } from './wrap.js'

/** The rows above the input line. */
export function frameRows(view: View, layout: Layout): Row[] {
  const { columns, height } = layout
  const { text, side, style, rows } = paneOf(view, layout)
  const frame = [
    headerRow(view, columns),
    ...filled(rosterRows(view, layout), layout.roster),
    titleRow(text, side, columns, style),
    ...filled(rows, layout.pane),
    ...queueRows(view, layout),
    spread([span('──', 'quiet'), ...openTasksRow(view.team.board)], [], columns, span('─', 'quiet')),
  ]
  return filled(frame, height)
}

const filled = (rows: Row[], height: number): Row[] => Array.from({ length: height }, (_, index) => rows[index] ?? [])

function wants({ workerName, toolName, kind, topic, forLead }: PermissionRequest, columns: number): string {
  const room = Math.floor(columns / 3)
  const what =
    kind === 'plan_approval' ? `has a plan${forLead ? ' for the lead or you' : ''}` : `wants ${oneLine(toolName)}`
  return `${shortened(workerName, room, Math.floor(room / 2))} ${what}${topic ? ` [${oneLine(topic)}]` : ''}`
}

function titleRow(text: string, side: string, columns: number, style?: string): Row {
  const rule = style ?? 'quiet'
  const right = [span(side && ` ${shortened(side, Math.floor(columns * 0.6))} `, style), span('──', rule)]
  return spread([span('──', rule), span(` ${text} `, `strong ${style ?? ''}`)], right, columns, span('─', rule))
}

/** The rows that show from `top`, and where they lie in the whole. */
function windowOf(all: Row[], top: number, height: number): { rows: Row[]; place: string } {
  const start = Math.max(0, Math.min(top, all.length - height))
  const place = all.length > height ? `rows ${start + 1}-${start + height} of ${all.length}` : ''
  return { rows: all.slice(start, start + height), place }
}

function paneOf(view: View, { columns, pane }: Layout): { text: string; side: string; style?: string; rows: Row[] } {
  const { review, page, chosen, scrolled, status } = view
  if (review) {
    const { request, top } = review
    const { rows, place } = windowOf(reviewRows(request, columns), top, pane)
    const waiting = forPerson(view)
    const number = waiting.findIndex(({ id }) => id === request.id) + 1
    const side = [place, number > 0 ? `request ${number} of ${waiting.length}` : request.status]
    return { text: wants(request, columns), side: side.filter(Boolean).join(' · '), style: 'warning', rows }
  }
  const look = lookOf(view, columns)
  if (page) {
    const { rows, place } = windowOf(pageRows(page, look), page.top, pane)
    return { text: oneLine(page.title), side: place, rows }
  }
  const member = status.members.find(({ name }) => name === chosen?.name)
  const facts = member ? [member.model, member.mode].filter(Boolean).join(', ') : status.sections.Budget?.text
  return {
    text: chosen ? `History of ${chosen.name}` : 'Feed',
    side: scrolled ? 'paused: PgDn for newer' : oneLine(facts ?? ''),
    rows: lastRows(paneItems(view), look, pane, scrolled?.skip ?? 0).rows,
  }
}

function queueRows(view: View, { columns, queue }: Layout): Row[] {
  const [request, ...others] = forPerson(view)
  if (!request || queue.first === 0) return []
  const all = requestRows(request, columns)
  const cut = all.length > queue.first ? `, ${all.length - queue.first} more rows` : ''
  return [
    titleRow(wants(request, columns) + cut, `${others.length + 1} to answer: Ctrl-R`, columns, 'warning'),
    ...all.slice(0, queue.first),
    ...others
      .slice(0, queue.others)
      .map((other) => [
        span(`+ ${wants(other, columns)}: ${oneLine(other.description.replace(/^Plan: /, ''))}`, 'quiet'),
      ]),
  ]
}
