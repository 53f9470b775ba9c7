export { modelAgent, type KeyFunction, type ModelAgentOptions, type ProviderSettings } from './agent-model/index.js'
export { approvalCli } from './approval-cli/index.js'
export { currentMember, inProcessBackend } from './backend-inprocess/index.js'
export {
  compileRules,
  permissionRules,
  touchedFiles,
  type PermissionRulesOptions,
  type TouchedFiles,
} from './permission-rules/index.js'
export { teamTools } from './tools-team/index.js'
export { workspaceTools } from './tools-workspace/index.js'
export { findSecrets } from '../lib/secrets/index.js'
export { maskSecrets } from './mask-secrets/index.js'
export { sandbox, type SandboxOptions } from './sandbox/index.js'
export { hostMethods, type HostMethods } from '../lib/services/host-methods.js'
export { control } from './control/index.js'
export { plans } from './plans/index.js'
export { paneBackend, type Pane, type Terminal } from '../lib/pane/index.js'
export { tmuxBackend } from './backend-tmux/index.js'
export { iterm2Backend } from './backend-iterm2/index.js'
export { taskList } from './tasks/index.js'
export { worktrees } from './worktrees/index.js'
export { teamMemory } from './memory-team/index.js'
export { catalogue } from './catalogue/index.js'
export { budget, type BudgetLimits, type BudgetOptions } from './budget/index.js'
export { coordinator, type CoordinatorOptions } from './coordinator/index.js'
export { openTelemetry, type OpenTelemetryOptions, type TracerProviderLike } from './telemetry/index.js'
export { approvalWeb } from './approval-web/index.js'
export { mcpTools } from './tools-mcp/index.js'
export { acpAgent } from './agent-acp/index.js'
export { natsBackend } from './backend-nats/index.js'
export type { AcpCommand, AcpOptions, AcpPresetName } from './agent-acp/settings.js'
