import type { MemberRow, Spend, TeamView } from '../../../lib/view/shape.js'
import type { Layout } from './layout.js'
import { span, spread, widthOfRow, type Row } from './spans.js'
import { inOrder, type View } from './view.js'
import { nameCell, oneLine, shortened, widthOf } from './wrap.js'

// The sign tells the state where there is no colour.
const STATES: Record<string, { sign: string; style: string }> = {
  failed: { sign: '✗', style: 'failure' },
  waiting: { sign: '?', style: 'warning' },
  working: { sign: '●', style: 'good' },
  starting: { sign: '◌', style: 'quiet' },
  idle: { sign: '○', style: 'quiet' },
  stopped: { sign: '■', style: 'quiet' },
}
const BAR_WIDTH = 8
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

const tokens = ({ inputTokens, outputTokens }: Spend): string => compact.format(inputTokens + outputTokens)
const cost = ({ costUsd }: Spend): string => (costUsd === undefined ? '' : `$${costUsd.toFixed(2)}`)

const countsOf = (members: MemberRow[]): Row =>
  Object.entries(STATES).flatMap(([name, { style }]) => {
    const count = members.filter(({ state }) => state === name).length
    return count > 0 ? [span(`${count} ${name}`, style)] : []
  })

function progress({ total, completed }: TeamView['board'], hasRoom: boolean): string {
  if (total === 0) return ''
  const bar = '█'.repeat(Math.floor((BAR_WIDTH * completed) / total)).padEnd(BAR_WIDTH, '░')
  return `${hasRoom ? `${bar} ` : ''}${completed}/${total} tasks  `
}

export function headerRow({ team: { team, members, board } }: View, columns: number): Row {
  const name = span(shortened(oneLine(team.name), Math.floor(columns / 4)), 'strong')
  const left = [name, ...countsOf(members).flatMap((count) => [span('  '), count])]
  const right = (hasRoom: boolean): Row => [
    span(` ${progress(board, hasRoom)}${tokens(team.usage)} tok `),
    span(cost(team.usage), 'strong'),
  ]
  return spread(left, right(widthOfRow([...left, ...right(true)]) < columns), columns)
}

export function rosterRows({ team: { team, members }, chosen, streams }: View, { roster, columns }: Layout): Row[] {
  const all = inOrder(members, roster)
  const count = all.length > roster ? Math.max(0, roster - 1) : all.length
  const start = Math.max(0, all.findIndex(({ name }) => name === chosen?.name) - count + 1)
  const nameWidth = Math.min(Math.max(...all.map(({ name }) => widthOf(name))), Math.floor(columns / 3))
  const rows = all.slice(start, start + count).map(({ name, color, state, detail = '', usage }) => {
    const { sign, style } = STATES[state] ?? { sign: ' ', style: 'quiet' }
    const isChosen = name === chosen?.name
    const label = [
      span(`${isChosen ? '›' : ' '} ${nameCell(name, nameWidth)} `, isChosen ? `strong ${color}` : color),
      span(`${sign} ${state}`.padEnd(11), style),
    ]
    const spend = [
      span(tokens(usage).padStart(5) + (team.usage.costUsd === undefined ? '' : cost(usage).padStart(8)), 'quiet'),
    ]
    const room = columns - widthOfRow([...label, ...spend]) - 1
    const stream = streams.get(name)?.trim().split('\n').at(-1)
    const doing = stream ? shortened(oneLine(stream.slice(-Math.min(columns, 300))), room, room - 1) : oneLine(detail)
    const isUrgent = state === 'waiting' || detail.startsWith('backing off')
    return spread([...label, span(doing, state === 'failed' ? style : isUrgent ? undefined : 'quiet')], spend, columns)
  })
  const rest = countsOf(all.toSpliced(start, count))
  return rest.length > 0 ? [...rows, rest.flatMap((each, at) => [span(at ? ', ' : '  and ', 'quiet'), each])] : rows
}
