import type { MemberSpec, Service } from '../../core/index.js'

/** Gives the project root in a checkout of the team's work, if there is any that the user's checkout lacks. */
export const landedResult: Service<() => Promise<string | undefined>> = { name: 'worktrees/landed' }

/** The checkout in which a member's commands may build and test in any mode, since nothing in it is kept. */
export const testingFolder: Service<(member: MemberSpec) => string | undefined> = { name: 'worktrees/testing' }
