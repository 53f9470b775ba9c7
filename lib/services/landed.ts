import type { Service } from '../../core/index.js'

/** Gives the project root in a checkout of the team's work, if there is any that the user's checkout lacks. */
export const landedResult: Service<() => Promise<string | undefined>> = { name: 'worktrees/landed' }
