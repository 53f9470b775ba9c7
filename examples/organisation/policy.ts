import type { Plugin } from 'swarmup'
import { budget, maskSecrets, permissionRules } from 'swarmup/plugins'

const limits: Plugin = {
  name: 'limits',
  apply({ hooks }) {
    hooks.onSpawn.tap('limits', ({ model }) => {
      if (model?.startsWith('openrouter/')) throw new Error('OpenRouter is not an approved provider.')
    })
    hooks.onModeChange.tap('limits', ({ mode }) => {
      if (mode === 'bypassPermissions') throw new Error('bypassPermissions is not allowed here.')
    })
  },
}

export default {
  plugins: [
    permissionRules({ deny: ['Bash(git push:*)'], ask: ['Edit(db/migrations/**)'] }),
    budget({ maxCostUsd: 20 }),
    maskSecrets(),
    limits,
  ],
}
