import type { Answer, PermissionRequest } from '../shapes/request.js'

/** A request with one more held answer. That replaces what the same person said before, and keeps no grant. */
export function withAnswer(request: PermissionRequest, answer: Answer, needs: string): PermissionRequest {
  const { approved, by, via, reason } = answer
  const others = (request.answers ?? []).filter((old) => old.by !== by || old.via !== via)
  return { ...request, answers: [...others, { approved, by, via, ...(reason && { reason }) }], needs }
}

const SHOWN = ['kind', 'topic', 'toolName', 'description', 'input', 'paths', 'cwd', 'reason', 'detail'] as const

/** Whether an answer to one is an answer to the other. A request that was read from disk is already redacted. */
export function showsTheSame(a: PermissionRequest, b: PermissionRequest, redact: (text: string) => string): boolean {
  const shown = (request: PermissionRequest): string => redact(JSON.stringify(SHOWN.map((key) => request[key])))
  return shown(a) === shown(b)
}
