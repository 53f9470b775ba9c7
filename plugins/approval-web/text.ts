import { printable, type PermissionRequest } from '../../core/index.js'
import type { RequestText } from './view.js'

export type Redact = (text: string) => string

/** JSON for the page: no key in it, and no character that could hide or reorder text. */
export const toJson = (redact: Redact, value: unknown): string =>
  JSON.stringify(value, (_key, part: unknown) => (typeof part === 'string' ? printable(redact(part)) : part))

export const jsonReply = (json: string, status = 200): Response =>
  new Response(json, { status, headers: { 'content-type': 'application/json', 'cache-control': 'no-store' } })

/** Redacts before it cuts, since half a key would not be found. */
export function clip(redact: Redact, text: string, limit = 300): string {
  const whole = redact(text)
  // A slice would keep the whole string in memory. The buffer makes a copy.
  return whole.length > limit ? `${Buffer.from(whole.slice(0, limit)).toString()} …` : whole
}

/** All that a person would approve, uncut. */
export function requestText(request: PermissionRequest): RequestText {
  const { kind, toolName, access, description, input, detail, cwd, reason, rules = [], similarRules = [] } = request
  const shared = { cwd, reason, rules, similarRules, isGrantable: request.rules !== undefined }
  if (detail && kind === 'plan_approval') return { ...shared, kind: 'plan', text: detail }
  if (detail && access === 'edit') return { ...shared, kind: 'diff', text: detail }
  const { command, ...rest } = input
  const [head, more] = toolName === 'Bash' && typeof command === 'string' ? [command, rest] : [description, input]
  const parts = [head, Object.keys(more).length > 0 && JSON.stringify(more, undefined, 2), detail]
  return { ...shared, kind: 'command', text: parts.filter(Boolean).join('\n\n') }
}
