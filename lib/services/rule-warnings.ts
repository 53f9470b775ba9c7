import type { Service } from '../../core/index.js'

/** Gives a line for each permission rule that can't mean what its author meant. */
export const ruleWarnings: Service<() => string[]> = { name: 'permission-rules/warnings' }
