import { defineConfig } from 'swarmup'
import * as plugins from 'swarmup/plugins'

export default defineConfig({
  model: 'local/smollm2',
  contextWindow: 8192,
  mode: 'acceptEdits',
  lead: { tools: ['Read', 'Edit'] },
  standardPlugins: false,
  plugins: [
    plugins.modelAgent({ providers: { local: { baseURL: 'http://127.0.0.1:8080/v1' } } }),
    plugins.inProcessBackend(),
    plugins.workspaceTools(),
    plugins.permissionRules(),
    plugins.approvalCli(),
    plugins.control(),
    plugins.sandbox(),
    plugins.budget({ maxSteps: 12 }),
  ],
})
