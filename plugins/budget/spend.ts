import * as z from 'zod'
import type { MemberSpec, Swarm } from '../../core/index.js'
import { awakeClock } from './clock.js'
import { addSpend, against, MINUTE_MS, reached, setIn, spendOf, type BudgetLimits, type Spend } from './limits.js'

// The most time that a killed host leaves uncounted.
const SAVE_EVERY_MS = 5000
// A member that waited for mail within its turn goes on without starting another.
const SIGNS_OF_WORK = new Set(['turn_start', 'step_start', 'tool_start', 'tool_end'])
const savedTime = z.object({ teamMs: z.number(), memberMs: z.array(z.tuple([z.string(), z.number()])) })

/** Counts what the run spends. Returns the check for a step: the reason to stop the team, if there is one. */
export function watchSpend(
  swarm: Swarm,
  team: BudgetLimits,
  each: BudgetLimits,
): (member: MemberSpec) => string | undefined {
  const clock = awakeClock()
  const turnStarts = new Map<string, number>()
  let memberMs = new Map<string, number>()
  let used: Spend = {}
  let zero: number | undefined
  let timer: NodeJS.Timeout | undefined

  const teamMs = (): number => (zero === undefined ? 0 : clock.now() - zero)
  const msOf = (name: string): number => {
    const now = clock.now()
    return (memberMs.get(name) ?? 0) + now - (turnStarts.get(name) ?? now)
  }
  const teamSpend = (): Spend => ({ ...used, maxMinutes: teamMs() / MINUTE_MS })
  const memberSpend = (name: string): Spend => ({
    ...spendOf(swarm.members.get(name).usage),
    maxMinutes: msOf(name) / MINUTE_MS,
  })
  const log = () => swarm.store('budget-time', savedTime)
  const save = (): void =>
    log().replace([{ teamMs: teamMs(), memberMs: [...memberMs.keys()].map((name) => [name, msOf(name)]) }])

  function excess(who: string, prefix: string, given: BudgetLimits, spend: Spend, isFree: boolean): string | undefined {
    const key = reached(isFree ? { maxMinutes: given.maxMinutes } : given, spend)
    return key && `${who} has used ${against(key, given, spend)} (${prefix}${key}).`
  }

  function tick(): void {
    const reason = excess('The team', '', team, teamSpend(), true)
    // A team with nothing to do is left to finish. Its next step, if it has one, stops it.
    if (reason && turnStarts.size > 0) return swarm.end('budget', reason)
    const left = (team.maxMinutes ?? Infinity) * MINUTE_MS - teamMs()
    timer = setTimeout(saveAndTick, left > 0 ? Math.min(left, SAVE_EVERY_MS) : SAVE_EVERY_MS).unref()
  }
  function saveAndTick(): void {
    if (trySave()) tick()
  }
  function trySave(): boolean {
    try {
      save()
      return true
    } catch (error) {
      swarm.end('failed', `The budget could not be saved. ${String(error)}`)
      return false
    }
  }

  swarm.hooks.onStart.tap('budget', ({ onClose }) => {
    if (team.maxMinutes ?? each.maxMinutes) onClose(clock.skipPauses())
    onClose(() => {
      clearTimeout(timer)
      if (timer) save()
    })
  })
  swarm.hooks.onRun.tap('budget', ({ isNew }) => {
    used = spendOf(swarm.status.read().usage)
    const [saved] = log().read()
    const kept = isNew ? undefined : saved
    zero = clock.now() - (kept?.teamMs ?? 0)
    memberMs = new Map(kept?.memberMs)
    if (saved && isNew) save()
    if (team.maxMinutes ?? each.maxMinutes) tick()
  })
  swarm.hooks.onEvent.tap('budget', (event) => {
    if (event.type === 'step_end' && event.usage) addSpend(used, spendOf(event.usage))
    if (event.type === 'member_removed') memberMs.delete(event.member)
    if (event.type !== 'turn_start' && event.type !== 'turn_end') return
    if (each.maxMinutes) memberMs.set(event.member, msOf(event.member))
    if (event.type === 'turn_start') turnStarts.set(event.member, clock.now())
    else turnStarts.delete(event.member)
  })
  // A team that stays spends no time between falling quiet and its next work.
  swarm.hooks.onEvent.tap('budget', ({ type }) => {
    if (!timer) return
    if (type === 'quiet') {
      clock.stop()
      clearTimeout(timer)
      trySave()
    } else if (SIGNS_OF_WORK.has(type) && clock.resume()) tick()
  })
  swarm.status.add('Budget', () => {
    const spent = teamSpend()
    const parts = setIn(team).map((key) => against(key, team, spent))
    for (const key of setIn(each)) {
      const spends = swarm.members.list().map(({ name }) => ({ name, spend: memberSpend(name) }))
      const top = spends.reduce((a, b) => ((b.spend[key] ?? 0) > (a.spend[key] ?? 0) ? b : a))
      parts.push(`${against(key, each, top.spend)} for ${top.name}`)
    }
    return parts.length > 0 ? { text: parts.join(', '), data: { limits: team, perMember: each, spent } } : undefined
  })

  const isUnlimited = setIn(team).length + setIn(each).length === 0
  return ({ name, agent }) => {
    if (isUnlimited) return undefined
    // A step that calls no model spends nothing but time.
    const isFree = swarm.agents.get(agent)?.callsModel === false
    return (
      excess('The team', '', team, teamSpend(), isFree) ?? excess(name, 'perMember.', each, memberSpend(name), isFree)
    )
  }
}
