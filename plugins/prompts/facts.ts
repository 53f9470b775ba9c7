import { LEAD, type MemberSpec, type Mode, type Swarm } from '../../core/index.js'
import type { Fact } from '../../lib/services/standing.js'

export const MAX_LISTED = 40
const MAX_NAMED = 8
const MAX_GOAL_BYTES = 800
const SYSTEM = `${process.platform === 'darwin' ? 'macOS' : process.platform} ${process.arch}`

/** The date in the host's time zone, as 2030-01-31. */
export function today(): string {
  const now = new Date()
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

export const modeAndPlace = ({ worktree }: MemberSpec, mode: Mode): string => `${mode}${worktree ? ', worktree' : ''}`

/** The facts that need no other plugin, to go before and after those of the others. */
export function ownFacts(swarm: Swarm): Record<'first' | 'last', [string, Fact][]> {
  let goal: string | undefined
  // A team may be large, so its first names are kept once there are enough of them.
  let listed: string[] = []
  swarm.hooks.onRun.tap('prompts', (run) => void (goal = run.goal))
  swarm.hooks.onEvent.tap('prompts', ({ type }) => {
    if (type === 'member_removed') listed = []
  })

  function modes(): string {
    if (listed.length < MAX_LISTED)
      listed = swarm.members
        .list()
        .map(({ name }) => name)
        .slice(0, MAX_LISTED)
    const groups = new Map<string, string[]>()
    for (const name of listed) {
      const { spec, mode } = swarm.members.get(name)
      const key = modeAndPlace(spec, mode)
      groups.set(key, [...(groups.get(key) ?? []), name])
    }
    const largestLast = [...groups].toSorted(([, a], [, b]) => a.length - b.length)
    const parts = largestLast.map(([key, names], index) => {
      const isRest = index === groups.size - 1 && names.length > MAX_NAMED
      return `${isRest ? 'the other members listed' : names.join(', ')} (${key})`
    })
    return `Modes: ${parts.join('; ')}.`
  }

  return {
    first: [
      ['date', () => `Today is ${today()}.`],
      ['system', ({ node }) => (node ? undefined : `The system is ${SYSTEM}.`)],
    ],
    last: [
      ['modes', modes],
      // The lead has the whole goal as mail.
      [
        'goal',
        ({ isLead }) => (goal && !isLead ? `The team's goal, as background to your job:\n${clip(goal)}` : undefined),
      ],
    ],
  }
}

function clip(goal: string): string {
  const { read } = new TextEncoder().encodeInto(goal, new Uint8Array(MAX_GOAL_BYTES))
  const left = goal.length - read
  return left > 0 ? `${goal.slice(0, read)}\n[${left} more characters, which ${LEAD} has.]` : goal
}
