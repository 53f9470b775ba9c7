import * as z from 'zod'
import {
  isInside,
  options,
  parseOptions,
  type MemberSpec,
  type PermissionRequest,
  type Plugin,
  type Service,
  type Verdict,
} from '../../core/index.js'
import { exactRule, matches, ruleText } from './rule.js'

const rules = z.array(ruleText).default([])
const schema = options({ allow: rules, ask: rules, deny: rules })

/** Says whether a `Read` deny rule hides a file from a member's searches. */
export const readFilter: Service<(path: string, member: MemberSpec) => boolean> = {
  name: 'permission-rules/read-filter',
}

/** Rules and the modes. */
export const permissionRules = (given: z.input<typeof schema> = {}): Plugin => ({
  name: 'permission-rules',
  apply(swarm) {
    const lists = parseOptions('permissionRules', schema, given)
    swarm.hooks.onPermissionRequest.tap('permission-rules', (request) => judge(lists, request))
    swarm.hooks.onAsk.tap('permission-rules', (question, request) => ({ ...question, rules: [exactRule(request)] }))
  },
})

function judge(lists: z.output<typeof schema>, request: PermissionRequest): Verdict | undefined {
  const { mode, access, paths, roots } = request
  const [allow, ask, deny] = [lists.allow, lists.ask, lists.deny].map((list) =>
    list.find((rule) => matches(rule, request)),
  )
  const isWithin = (folders: string[]): boolean =>
    paths.every((path) => folders.some((folder) => isInside(folder, path)))
  const isRead = access === 'read' && isWithin(roots.read)
  const byMode = (behavior: 'allow' | 'deny'): Verdict => ({ behavior, rule: `${mode} mode` })
  if (deny) return { behavior: 'deny', rule: deny }
  if (!isRead && (mode === 'plan' || (mode === 'readOnly' && (access === 'edit' || !allow)))) return byMode('deny')
  if (ask) return { behavior: 'ask', rule: ask }
  if (allow) return { behavior: 'allow', rule: allow }
  const isEdit = access === 'edit' && isWithin(roots.write)
  return isRead || mode === 'bypassPermissions' || (mode === 'acceptEdits' && isEdit) ? byMode('allow') : undefined
}
