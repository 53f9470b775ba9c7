import { Box, renderToString, Text, type TextProps } from 'ink'
import type { ReactNode } from 'react'
import type { PermissionRequest } from '../../../core/index.js'
import type { Layout } from './layout.js'
import { Header, inkColor, Roster } from './roster.js'
import { lastRows, requestRows, reviewRows, type Row } from './rows.js'
import { forPerson, paneItems, type View } from './view.js'
import { oneLine, widthOf } from './wrap.js'

interface Props {
  view: View
  layout: Layout
}

const TONES: Record<NonNullable<Row['tone']>, TextProps> = {
  quiet: { dimColor: true },
  warning: { color: 'yellow' },
  added: { color: 'green' },
  removed: { color: 'red' },
  strong: { bold: true },
}

/** The rows above the input line. */
export function frameRows(view: View, layout: Layout): string[] {
  const { columns, height } = layout
  const frame = (
    <Box flexDirection="column" width={columns}>
      <Header status={view.status} />
      <Roster view={view} layout={layout} />
      {view.review ? <Review {...view.review} view={view} layout={layout} /> : <Pane view={view} layout={layout} />}
      <Queue view={view} layout={layout} />
      <Title layout={layout} />
    </Box>
  )
  const rows = renderToString(frame, { columns }).split('\n')
  return Array.from({ length: height }, (_, index) => rows[index] ?? '')
}

const wants = ({ workerName, toolName, kind, topic, forLead }: PermissionRequest): string =>
  `${workerName} ${kind === 'plan_approval' ? `has a plan${forLead ? ' for the lead or you' : ''}` : `wants ${oneLine(toolName)}`}${topic ? ` [${oneLine(topic)}]` : ''}`

function Title({
  text,
  side,
  color,
  layout,
}: {
  text?: string
  side?: string
  color?: string
  layout: Layout
}): ReactNode {
  const [left = '', right = ''] = [text, side].map((part) => (part ? ` ${part} ` : ''))
  const rule = { color, dimColor: !color }
  return (
    <Text wrap="truncate">
      <Text {...rule}>──</Text>
      <Text bold color={color}>
        {left}
      </Text>
      <Text {...rule}>{'─'.repeat(Math.max(0, layout.columns - widthOf(left + right) - 4))}</Text>
      <Text color={color}>{right}</Text>
      <Text {...rule}>──</Text>
    </Text>
  )
}

function Rows({ rows, height, view }: { rows: Row[]; height: number; view: View }): ReactNode {
  const colorOf = (member: string): string =>
    inkColor(view.status.members.find(({ name }) => name === member)?.color ?? '')
  return (
    <Box flexDirection="column" height={height}>
      {rows.map(({ label, member, text, tone }, index) => (
        <Text key={index} wrap="truncate">
          <Text {...(member ? { color: colorOf(member), bold: true } : TONES.quiet)}>{label}</Text>
          <Text {...(tone && TONES[tone])}>{text}</Text>
        </Text>
      ))}
    </Box>
  )
}

function Pane({ view, layout }: Props): ReactNode {
  const { rows } = lastRows(paneItems(view), layout.columns, layout.pane, view.scrolled?.skip ?? 0)
  const chosen = view.status.members.find(({ name }) => name === view.chosen?.name)
  const facts = chosen ? [chosen.model, chosen.mode].filter(Boolean).join(', ') : view.status.sections.Budget?.text
  return (
    <>
      <Title
        text={view.chosen ? `History of ${view.chosen.name}` : 'Feed'}
        side={view.scrolled ? 'paused: PgDn for newer' : oneLine(facts ?? '')}
        layout={layout}
      />
      <Rows rows={rows} height={layout.pane} view={view} />
    </>
  )
}

function Queue({ view, layout }: Props): ReactNode {
  const [request, ...others] = forPerson(view)
  const { first, others: listed } = layout.queue
  if (!request || first === 0) return null
  const all = requestRows(request, layout.columns)
  const rows = all.slice(0, first)
  const cut = all.length > first ? `, ${all.length - first} more rows` : ''
  for (const other of others.slice(0, listed))
    rows.push({ label: '+ ', text: `${wants(other)}: ${oneLine(other.description)}`, tone: 'quiet' })
  return (
    <>
      <Title
        text={wants(request) + cut}
        side={`${others.length + 1} to answer: Ctrl-R`}
        color="yellow"
        layout={layout}
      />
      <Rows rows={rows} height={first + listed} view={view} />
    </>
  )
}

function Review({ request, top, view, layout }: Props & NonNullable<View['review']>): ReactNode {
  const all = reviewRows(request, layout.columns)
  const start = Math.max(0, Math.min(top, all.length - layout.pane))
  const place = forPerson(view).findIndex(({ id }) => id === request.id) + 1
  const side = [
    all.length > layout.pane && `rows ${start + 1}-${start + layout.pane} of ${all.length}`,
    place > 0 ? `request ${place} of ${forPerson(view).length}` : request.status,
  ]
  return (
    <>
      <Title text={wants(request)} side={side.filter(Boolean).join(' · ')} color="yellow" layout={layout} />
      <Rows rows={all.slice(start, start + layout.pane)} height={layout.pane} view={view} />
    </>
  )
}
