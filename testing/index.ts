export { backendContract, type ContractCase, type ContractOptions, type ContractProject } from './contract/index.js'
export { scriptedModel, type ModelRequest, type Script, type ScriptedModel } from './scripted-model.js'
export { after, call, say, together, type ScriptStep } from './steps.js'
export { testTeam, type TestTeam, type TestTeamOptions } from './test-team.js'
