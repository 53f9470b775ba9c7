import { join, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { LEAD, USER, type Swarm } from '../../core/index.js'

const MAX_REPEATS = 10
const MAIL_TOOL = 'SendMessage'

/** Watches for loops. Returns the check for a step: the reason to end that member's turn, if there is one. */
export function watchLoops(swarm: Swarm, maxExchanges: number): (name: string) => string | undefined {
  const repeatOf = watchRepeats(swarm)
  const exchangeOf = watchExchanges(swarm, maxExchanges)
  return (name) => exchangeOf(name) ?? repeatOf(name)
}

function watchRepeats(swarm: Swarm): (name: string) => string | undefined {
  // Long output and a background command's log go to a file with a new name each time, which the result gives.
  const folder = join(swarm.paths.team, 'output', sep)
  const withoutLogNames = (text: string): string =>
    text
      .replace(/^Started bg-\w+/, '')
      .split(folder)
      .map((part, index) => (index === 0 ? part : part.replace(/^\S+\.log/, '')))
      .join(folder)
  const streaks = new Map<string, { toolName: string; input: unknown; text: string; count: number }>()
  swarm.hooks.onEvent.tap('budget', (event) => {
    if (event.type === 'turn_end') streaks.delete(event.member)
    if (event.type !== 'tool_end') return
    const { member, toolName, input } = event
    const text = withoutLogNames(event.text)
    const last = streaks.get(member)
    const isSame = last?.text === text && last.toolName === toolName && isDeepStrictEqual(last.input, input)
    streaks.set(member, { toolName, input, text, count: isSame ? last.count + 1 : 1 })
  })
  return (name) => {
    const streak = streaks.get(name)
    if (!streak || streak.count < MAX_REPEATS) return undefined
    return `It made the same ${streak.toolName} call ${streak.count} times in a row, with the same result.`
  }
}

function watchExchanges(swarm: Swarm, maxExchanges: number): (name: string) => string | undefined {
  const why = `The team has sent ${maxExchanges} messages in a row with no other tool call (maxExchanges), so the exchange was broken off.`
  /** Who has mailed whom since the last work. A first message is free, so that fan-out is no loop. */
  const pairs = new Set<string>()
  /** The members in a mail call, and whether it has been counted: mail to all counts once. */
  const sending = new Map<string, { isCounted: boolean }>()
  const refused = new Set<string>()
  let count = 0
  let hasTold = false

  function reset(): void {
    pairs.clear()
    count = 0
    hasTold = false
  }

  swarm.hooks.onMessage.tap('budget', ({ from, to }) => {
    const call = sending.get(from)
    if (!call || to === USER) return
    const pair = `${from} ${to}`
    if (!pairs.has(pair)) return void pairs.add(pair)
    if (call.isCounted) return
    // The count stays at its limit, so that whoever wakes next can't take the exchange up again.
    if (count >= maxExchanges) {
      refused.add(from)
      throw new Error(why)
    }
    call.isCounted = true
    count++
  })
  swarm.hooks.onEvent.tap('budget', (event) => {
    if (event.type === 'message' && event.message.from === USER) reset()
    if (event.type === 'tool_start' && event.toolName !== MAIL_TOOL) reset()
    if (event.type === 'tool_start' && event.toolName === MAIL_TOOL) sending.set(event.member, { isCounted: false })
    if (event.type === 'tool_end') sending.delete(event.member)
    // An agent with one step a turn has no later step whose refusal would tell anyone.
    if (event.type !== 'turn_end' || !refused.delete(event.member) || hasTold) return undefined
    hasTold = true
    swarm.emit({ type: 'notice', level: 'warning', member: event.member, text: why })
    return swarm.send({ to: LEAD, text: `Mail from ${event.member} was refused. ${why}` }).then(() => undefined)
  })
  return (name) => (refused.delete(name) ? why : undefined)
}
