import type { Plugin } from '../../core/index.js'

export const modelAgent = (): Plugin => ({ name: 'agent-model', apply() {} })
