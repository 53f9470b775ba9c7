import type { Plugin } from '../../core/index.js'

export const approvalCli = (): Plugin => ({ name: 'approval-cli', apply() {} })
