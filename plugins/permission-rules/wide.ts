import { basename } from 'node:path'
import type { Rule } from './rule.js'

/** Starts of commands that, with any words after them, run any code, reach any host or delete any file. */
const OPEN_STARTS = [
  /^(sh|bash|zsh|node|deno|bun|tsx|python[\d.]*|ruby|perl|php)( (-[cep]|--eval|-m|run|eval))?$/,
  /^(npx|bunx|uvx|env|eval|exec|sudo|xargs|awk|sed|find|curl|wget|ssh|scp|git|gh( api)?|make)$/,
  /^(npm|pnpm|yarn|pip3?|uv|poetry|cargo|go)( (exec|dlx|x|install|add))?$/,
  /^((uv|poetry|go) run|docker( run| exec)?|rm( -\w+)*)$/,
]

/** Whether an allow rule covers far more than a team is likely to need. */
export function isWide(rule: Rule): boolean {
  if (rule.kind === 'tool')
    return /^(Bash|Read|Edit|Write|Glob|Grep|WebFetch|mcp__(?!.*__).*|mcp__.*__\*)$/.test(rule.tool)
  if (rule.kind === 'path')
    return (
      /^(~|\/(home|Users)(\/[^/]+)?)?\/(\*\*?(\/\*)?)?$/.test(rule.glob) ||
      (rule.access === 'edit' && /^(\.\/?|(\.\/)?\*\*(\/\*)?)$/.test(rule.glob))
    )
  if (rule.kind !== 'command' || !rule.words) return false
  const [program = '', ...rest] = rule.words
  if (rule.wild && program.startsWith('*')) return true
  const line = [basename(program), ...rest].join(' ')
  const isOpen = rule.isPrefix || (rule.wild !== undefined && line.endsWith('*'))
  return isOpen && OPEN_STARTS.some((start) => start.test(line.replace(/ ?\*$/, '')))
}
