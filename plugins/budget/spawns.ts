import * as z from 'zod'
import { SwarmError, type Swarm } from '../../core/index.js'

const SPAWN_TOOLS = ['SpawnTeammate', 'SpawnWorker']

/** Caps the members that the lead's tools add in a run. Those that the user or a plugin adds are not counted. */
export function limitSpawns(swarm: Swarm, maxSpawns: number): void {
  const log = () => swarm.store('budget-spawns', z.string())
  let roster = new Set<string>()
  let count = 0
  let spawnCall: string | undefined

  swarm.hooks.onRun.tap('budget', ({ isNew }) => {
    roster = new Set(swarm.members.list().map(({ name }) => name))
    count = [...log().read()].length
    if (!isNew || count === 0) return
    log().replace([])
    count = 0
  })
  swarm.hooks.onEvent.tap('budget', (event) => {
    if (event.type === 'tool_start' && SPAWN_TOOLS.includes(event.toolName)) spawnCall = event.callId
    if (event.type === 'tool_end' && event.callId === spawnCall) spawnCall = undefined
    if (event.type === 'member_removed') roster.delete(event.member)
    if (event.type !== 'member_changed' || roster.has(event.member.name)) return
    roster.add(event.member.name)
    if (spawnCall === undefined) return
    count++
    log().append(event.member.name)
  })
  swarm.hooks.onSpawn.tap('budget', () => {
    if (spawnCall !== undefined && count >= maxSpawns)
      throw new SwarmError(
        'TOO_MANY_MEMBERS',
        `This run has spawned ${count} members, and maxSpawns is ${maxSpawns}. Go on with those that you have, or tell the user what is left.`,
      )
  })
}
