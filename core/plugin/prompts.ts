import type { MemberState, MemberStatus } from '../shapes/events.js'
import type { MemberSpec } from '../shapes/spec.js'
import type { Service } from './swarm.js'

/** What the host knows when it briefs a member. */
export interface BriefingFacts {
  member: MemberSpec
  /** The mode that it is in now. */
  mode: MemberStatus['mode']
  goal?: string
  /** Where the project was, if it has moved. The member's history then holds old paths. */
  movedFrom?: string
  memberCount: number
  /** The lead first. A team may be large, so read only as many as you show. */
  members(): Iterable<{ spec: MemberSpec; state: MemberState }>
}

/** Puts the host's facts into words for a model. */
export interface Prompts {
  /** The whole of a member's instructions. `sections` come from `swarm.instructions`. */
  instructions(facts: BriefingFacts, sections: string[]): string
  /** What replaces a member's history at a compaction. `sections` come from `swarm.status`. */
  summary(facts: BriefingFacts, summary: string, sections: { name: string; text: string }[]): string
  /** The mail that tells members of a newcomer. */
  joined(newcomer: MemberSpec): string
}

/** Provide this to reword what every member is told. */
export const prompts: Service<Prompts> = { name: 'prompts' }
