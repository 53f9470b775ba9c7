import type { AgentDefinition } from '../plugin/agent.js'
import type { Hooks } from '../plugin/hook-types.js'
import type { Swarm } from '../plugin/swarm.js'
import type { Tool } from '../plugin/tool.js'
import type { Secrets } from '../secrets.js'
import type { EventBody } from '../shapes/events.js'
import type { TeamPaths } from '../store/layout.js'
import type { System } from '../system.js'

/** What a member's runtime needs of the process that holds it. The team's state is only reached over the channel. */
export interface RuntimeHost {
  hooks: Hooks
  system: System
  secrets: Secrets
  paths: TeamPaths
  tools: ReadonlyMap<string, Tool>
  agents: ReadonlyMap<string, AgentDefinition>
  /** Passed on to agents. */
  swarm: Swarm
  /** Settles when every plugin's `apply` has. */
  applied: Promise<unknown>
  emit(event: EventBody): void
}
