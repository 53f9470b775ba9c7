import type { Plugin } from '../../core/index.js'

export const permissionRules = (): Plugin => ({ name: 'permission-rules', apply() {} })
