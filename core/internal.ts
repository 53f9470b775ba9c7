// What the package entry, the CLI and the test kit need besides the public API. Plugins may not import this.
export { loadConfig, type LoadedConfig } from './config/load.js'
export { buildTeam } from './team/create.js'
export { suggest } from './options.js'
export { auditEntry } from './shapes/request.js'
export { auditPath } from './store/layout.js'
export { readLog } from './store/log.js'
export { isVerb } from './plugin/command.js'
