import type { Inspection, MemberSpec, Service } from '../../core/index.js'

export interface Containment {
  /** Whether the member's commands run in the sandbox. */
  covers(member: Pick<MemberSpec, 'name'>): boolean
  /** Whether they also run unasked there, so that what they change must be judged before it lands. */
  autoAllows(member: Pick<MemberSpec, 'name'>): boolean
}

/** Provided by the sandbox. */
export const containment: Service<Containment> = { name: 'sandbox' }

export interface DeniedReads {
  /** Whether any rule denies a read. */
  any(): boolean
  has(path: string, member: MemberSpec): boolean
  /** The files and folders that rules name by a path from `/`, `~` or `..`, up to the first wildcard. */
  outside(): string[]
}

/** The files that `Read` rules protect, which the sandbox hides from commands. */
export const deniedReads: Service<DeniedReads> = { name: 'permission-rules/denied-reads' }

/** The fact that the sandbox adds to a call that it contains under `autoAllow`. */
export const CONTAINED = 'contained'

export const isContained = ({ facts }: Pick<Inspection, 'facts'>): boolean => facts?.[CONTAINED] === true

/** The fact that the sandbox adds to `Bash { unsandboxed: true }` from a member that it covers. */
export const UNSANDBOXED = 'unsandboxed'

export const leavesSandbox = ({ facts }: Pick<Inspection, 'facts'>): boolean => facts?.[UNSANDBOXED] === true

/** A line that says why the sandbox may have failed a command with this output, and what to do. */
export const failureHint: Service<(output: string, member: MemberSpec) => string | undefined> = { name: 'sandbox/hint' }
