import type { Service } from '../../core/index.js'

/** Gives a line for each permission rule that can't mean what its author meant. */
export const ruleWarnings: Service<() => string[]> = { name: 'permission-rules/warnings' }

/** Reads a rule without adding it, and throws if it is none. `isWide` is set for an allow rule that covers very much. */
export const ruleTrial: Service<
  (list: 'allow' | 'ask' | 'deny', text: string) => { warning?: string; isWide: boolean }
> = { name: 'permission-rules/trial' }
