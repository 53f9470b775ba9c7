import { Box, Text } from 'ink'
import type { ReactNode } from 'react'
import * as z from 'zod'
import type { MemberState, MemberStatus, TeamStatus, Usage } from '../../../core/index.js'
import type { Layout } from './layout.js'
import { inOrder, type View } from './view.js'
import { oneLine, widthOf } from './wrap.js'

// The sign tells the state where there is no colour.
const STATES: Record<MemberState, { sign: string; color?: string }> = {
  failed: { sign: '✗', color: 'red' },
  waiting: { sign: '?', color: 'yellow' },
  working: { sign: '●', color: 'green' },
  starting: { sign: '◌' },
  idle: { sign: '○' },
  stopped: { sign: '■' },
}
const COLORS: Record<string, string> = { orange: 'ansi256(208)', purple: 'ansi256(141)', pink: 'ansi256(212)' }
const BAR_WIDTH = 8
const progress = z.object({ total: z.number().positive(), completed: z.number() })
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export const inkColor = (color: string): string => COLORS[color] ?? color
const tokens = ({ inputTokens, outputTokens }: Usage): string => compact.format(inputTokens + outputTokens)
const cost = ({ costUsd }: Usage): string => (costUsd === undefined ? '' : `$${costUsd.toFixed(2)}`)

const countsOf = (members: MemberStatus[]): { text: string; color?: string }[] =>
  Object.entries(STATES).flatMap(([name, { color }]) => {
    const count = members.filter(({ state }) => state === name).length
    return count > 0 ? [{ text: `${count} ${name}`, color }] : []
  })

function taskBar({ sections }: TeamStatus): string {
  const { data } = progress.safeParse(sections.Tasks?.data)
  if (!data) return ''
  const bar = '█'.repeat(Math.floor((BAR_WIDTH * data.completed) / data.total)).padEnd(BAR_WIDTH, '░')
  return `${bar} ${data.completed}/${data.total} tasks  `
}

export function Header({ status }: { status: TeamStatus }): ReactNode {
  return (
    <Box justifyContent="space-between" gap={2}>
      <Text wrap="truncate">
        <Text bold>{oneLine(status.team)}</Text>
        {countsOf(status.members).map(({ text, color }) => (
          <Text key={text} color={color} dimColor={!color}>{`  ${text}`}</Text>
        ))}
      </Text>
      <Box flexShrink={0}>
        <Text wrap="truncate">
          {taskBar(status)}
          {tokens(status.usage)} tok <Text bold>{cost(status.usage)}</Text>
        </Text>
      </Box>
    </Box>
  )
}

export function Roster({ view, layout }: { view: View; layout: Layout }): ReactNode {
  const all = inOrder(view.status.members, layout.roster)
  const count = all.length > layout.roster ? layout.roster - 1 : all.length
  const start = Math.max(0, all.findIndex(({ name }) => name === view.chosen?.name) - count + 1)
  const shown = all.slice(start, start + count)
  const rest = all.toSpliced(start, count)
  const nameWidth = Math.min(Math.max(...all.map(({ name }) => widthOf(name))), Math.floor(layout.columns / 4))
  const hasCost = view.status.usage.costUsd !== undefined
  return (
    <Box flexDirection="column" height={layout.roster}>
      {shown.map(({ name, color, state, detail = '', usage }) => {
        const { sign, color: stateColor } = STATES[state]
        const stream = view.streams.get(name)?.trim().split('\n').at(-1)
        const isChosen = name === view.chosen?.name
        const isUrgent = state === 'failed' || state === 'waiting' || detail.startsWith('backing off')
        return (
          <Box key={name} gap={1} height={1}>
            <Box width={nameWidth + 2} flexShrink={0}>
              <Text wrap="truncate" color={inkColor(color)} bold={isChosen}>
                {isChosen ? '›' : ' '} {name}
              </Text>
            </Box>
            <Box width={10} flexShrink={0}>
              <Text color={stateColor} dimColor={!stateColor}>
                {sign} {state}
              </Text>
            </Box>
            <Box flexGrow={1} flexBasis={0}>
              <Text wrap={stream ? 'truncate-start' : 'truncate'} dimColor={!isUrgent}>
                {oneLine(stream?.slice(-layout.columns) ?? detail)}
              </Text>
            </Box>
            <Box flexShrink={0}>
              <Text dimColor>
                {tokens(usage).padStart(5)}
                {hasCost && cost(usage).padStart(8)}
              </Text>
            </Box>
          </Box>
        )
      })}
      {rest.length > 0 && (
        <Text dimColor wrap="truncate">
          {`  and ${countsOf(rest)
            .map(({ text }) => text)
            .join(', ')}`}
        </Text>
      )}
    </Box>
  )
}
