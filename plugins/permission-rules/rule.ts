import { relative } from 'node:path'
import * as z from 'zod'
import { isInside, type PermissionRequest } from '../../core/index.js'

export const ruleText = z
  .string()
  .regex(/^([\w-]+|(Bash|Read|Edit)\(.+\)|WebFetch\(domain:.+\))$/s, {
    error: ({ input }) =>
      `${JSON.stringify(input)} is not a rule. Rules look like "Bash(npm test)", "Edit(src/a.ts)" or "WebFetch".`,
  })

/** The narrowest rule that covers a call. */
export function exactRule({ toolName, access, input, paths: [path], roots }: PermissionRequest): string {
  if (toolName === 'Bash') return `Bash(${String(input.command)})`
  if (toolName === 'WebFetch') return `WebFetch(domain:${new URL(String(input.url)).hostname})`
  if (path === undefined || access === 'other') return toolName
  const root = roots.write.find((folder) => isInside(folder, path))
  return `${access === 'edit' ? 'Edit' : 'Read'}(${root ? `./${relative(root, path)}` : path})`
}

export const matches = (rule: string, request: PermissionRequest): boolean =>
  rule === request.toolName || (rule === 'Edit' && request.access === 'edit') || rule === exactRule(request)
