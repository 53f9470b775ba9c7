import type { Plugin } from '../../core/index.js'

export const workspaceTools = (): Plugin => ({ name: 'tools-workspace', apply() {} })
