import type { Verb } from '../core/index.js'
import { taskVerbs } from './tasks/verbs.js'

/** The verbs of the plugins that ship with swarmup. The list is static, so that they and `--help` need no config. */
export const standardVerbs: Verb[] = [
  // In the order that `swarm --help` shows them.
  ...taskVerbs,
]
