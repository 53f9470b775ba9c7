import type { Verb } from '../core/index.js'
import { terminalVerbs } from './approval-cli/verbs.js'
import { webVerbs } from './approval-web/verbs.js'
import { nodeVerbs } from './backend-nats/verbs.js'
import { leadVerbs } from './lead-mcp/verbs.js'
import { memoryVerbs } from './memory-team/verbs.js'
import { ruleVerbs } from './permission-rules/verbs.js'
import { reportVerbs } from './report/verbs.js'
import { taskVerbs } from './tasks/verbs.js'
import { worktreeVerbs } from './worktrees/verbs.js'

/** The verbs of the plugins that ship with swarmup. The list is static, so that they and `--help` need no config. */
export const standardVerbs: Verb[] = [
  // In the order that `swarm --help` shows them.
  ...ruleVerbs,
  ...terminalVerbs,
  ...webVerbs,
  ...taskVerbs,
  ...reportVerbs(async () => (await import('./standard-report.js')).sources),
  ...worktreeVerbs,
  ...memoryVerbs,
  ...leadVerbs,
  ...nodeVerbs,
]
