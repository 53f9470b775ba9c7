import type { Channel } from '../channel/peer.js'
import type { MemberSpec } from '../shapes/spec.js'

/** Starts member runtimes somewhere. The far end of each channel goes to `swarm.serveMember`. */
export interface Backend {
  name: string
  /** Its members run on other machines, with those machines' keys, so their agents are checked there. */
  isRemote?: boolean
  /** Called once before any member starts on it. Throw, with the fix, if it can't work here. */
  check?(): void | Promise<void>
  /** Whether `backend: 'auto'` should pick it. The first one added that says so wins. */
  isCurrent?(): boolean
  /** If this rejects, or the signal aborts, it must leave nothing running. `waitsFor` shows in the status meanwhile. */
  start(
    member: MemberSpec,
    signal: AbortSignal,
    waitsFor: (what: string) => void,
  ): RunningMember | Promise<RunningMember>
}

/** A member's runtime, as the backend that started it hands it to the host. */
export interface RunningMember {
  channel: Channel
  pid?: number
  /** For a member on another machine: its name, and the member's paths there. */
  place?: Pick<MemberSpec, 'node' | 'cwd' | 'roots' | 'worktreePath'>
  /** Resolves when the runtime is gone. One that `crashed` is restarted; one that a person `closed` is stopped. */
  exited: Promise<{ how: 'crashed' | 'closed'; detail?: string }>
  /** Ends the runtime and frees its place, whatever state it is in. Always called, once. */
  kill(): void | Promise<void>
}
