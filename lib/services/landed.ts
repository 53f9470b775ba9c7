import type { MemberSpec, Service } from '../../core/index.js'

/** Gives the project root in a checkout of the team's work, if there is any that the user's checkout lacks. */
export const landedResult: Service<() => Promise<string | undefined>> = { name: 'worktrees/landed' }

/** The checkout in which a member's commands may build and test in any mode, since nothing in it is kept. */
export const testingFolder: Service<(member: MemberSpec) => string | undefined> = { name: 'worktrees/testing' }

/** A folder of the repo that a plugin writes for the members, whose changes land and leave the user's checkout alone. */
export interface LandedFolder {
  /** A private copy of the user's folder, with the landed changes. */
  read(): Promise<string>
  /** Has `edit` change a private copy of the folder as `all` has it, and lands the outcome. It may be called again. */
  change(member: string, subject: string, edit: (copy: string) => Promise<void>): Promise<void>
}

/** Gives nothing if the team uses no worktree, or the folder is outside the repo or ignored. Only its own files count. */
export const landedFolder: Service<(dir: string) => Promise<LandedFolder | undefined>> = { name: 'worktrees/folder' }
