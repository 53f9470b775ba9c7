import { defineConfig } from 'swarmup'
import { modelAgent, permissionRules } from 'swarmup/plugins'

export default defineConfig({
  model: 'office/qwen3-coder',
  members: [
    {
      name: 'tester',
      role: 'Runs the tests whenever it gets mail.',
      agent: async ({ call }) => (await call('Bash', { command: 'npm test' })).text,
    },
  ],
  plugins: [
    modelAgent({ providers: { office: { baseURL: 'http://localhost:8000/v1', apiKey: process.env.OFFICE_KEY } } }),
    permissionRules({ allow: ['Bash(npm test)'] }),
  ],
})
