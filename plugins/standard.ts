import type { Plugin } from '../core/index.js'
import { configWatch } from './config-watch/index.js'
import * as p from './index.js'

/** On by default, in the order that they are applied. */
export const standardPlugins = (): Plugin[] => [
  p.inProcessBackend(),
  p.tmuxBackend(),
  p.iterm2Backend(),
  p.modelAgent(),
  p.catalogue(),
  p.budget(),
  p.workspaceTools(),
  p.teamTools(),
  p.permissionRules(),
  p.plans(),
  p.control(),
  configWatch(),
  p.taskList(),
  p.worktrees(),
  p.teamMemory(),
  p.approvalCli(),
]
