import type { Plugin } from 'swarmup'
import { compileRules, type PermissionRulesOptions } from 'swarmup/plugins'

/** Rules for one member: `memberRules('writer', { deny: ['Edit(src/**)'] })`. */
export const memberRules = (member: string, rules: PermissionRulesOptions): Plugin => ({
  name: 'member-rules',
  apply(swarm) {
    const judge = compileRules(swarm, rules)
    swarm.hooks.onPermissionRequest.tap({ name: 'member-rules', everyTool: true }, (request) =>
      request.workerName === member ? judge(request) : undefined,
    )
  },
})
