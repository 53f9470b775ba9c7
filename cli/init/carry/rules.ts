import assert from 'node:assert'
import * as z from 'zod'
import { messageOf } from '../../../core/index.js'
import { findSecrets } from '../../../lib/secrets/index.js'
import { ruleTrial } from '../../../lib/services/rule-warnings.js'
import type { Survey } from './index.js'
import { jsonObject, readJson } from './saved-file.js'
import { trialTeam } from './trial-team.js'

export const SETTINGS = '.claude/settings.json'
export const LISTS = ['allow', 'ask', 'deny'] as const
type List = (typeof LISTS)[number]
export type Rules = Record<List, string[]>

const entries = z.array(z.unknown()).nullish()
const settings = z.object({
  permissions: z.looseObject({ allow: entries, ask: entries, deny: entries }).nullish(),
  hooks: jsonObject.catch({}),
})

export const noRules = (): Rules => ({ allow: [], ask: [], deny: [] })

/** Adds the rules of Claude Code's settings. It needs the servers to have been found. */
export async function carryRules(survey: Survey): Promise<void> {
  const { dir, carried, leave } = survey
  const { permissions, hooks } = readJson(`${dir}/${SETTINGS}`, settings)
  const serverNames = carried.servers.map(({ name }) => name)
  const tryRule = (await trialTeam(survey, serverNames)).use(ruleTrial)
  assert(tryRule)
  for (const list of LISTS)
    for (const [index, given] of (permissions?.[list] ?? []).entries()) {
      const hasSecret = (await findSecrets(typeof given === 'string' ? given : JSON.stringify(given))).length > 0
      try {
        if (typeof given !== 'string') throw new Error('A rule is a string.')
        if (hasSecret && list === 'allow') throw new Error('It holds a credential.')
        const text = respell(given.trim(), list)
        const { warning, isWide } = tryRule(list, text)
        if (warning) throw new Error(reasonFrom(warning))
        const into = text.startsWith('mcp__') ? carried.serverRules : carried.rules
        if (into[list].includes(text)) continue
        into[list].push(text)
        if (isWide) carried.wide.push(text)
      } catch (error) {
        const shown = hasSecret || typeof given !== 'string' ? `rule ${index + 1}` : given.slice(0, 200)
        leave(
          `${SETTINGS}, ${list} ${shown}`,
          messageOf(error).replace(/^[^]* is not a rule\./, 'It is not a rule here.'),
        )
      }
    }
  for (const key of Object.keys(permissions ?? {}))
    if (!LISTS.some((list) => list === key)) leave(`${SETTINGS}, permissions.${key}`, 'Only rules are carried over.')
  if (Object.keys(hooks).length > 0) leave(`${SETTINGS}, hooks`, 'They do not run here. Write a guard as a plugin.')
}

/** A rule of Claude Code's, as it must be written here to cover the same calls. */
function respell(rule: string, list: List): string {
  if (/^(Unsandboxed|Network)\b/.test(rule) && list === 'allow')
    throw new Error('It allows nothing in Claude Code, and here it would open the sandbox.')
  const [, tool, body] = /^(Read|Edit|Write|MultiEdit|Glob|Grep)\((.*)\)$/s.exec(rule) ?? []
  const path = body?.trim()
  if (!path) return rule
  if (path.startsWith('!')) throw new Error('Rules have no exceptions here, so the rules before it hold in full.')
  if (list === 'allow' && /\{[^{}]*,|\||[!+*?@]\(/.test(path.replaceAll(/\\./g, '_')))
    throw new Error('Its brackets are plain text in Claude Code, and here they would allow more.')
  if (/^\/(?!\/)/.test(path)) return `${tool}(.${path})`
  // There a restriction on one folder, such as `secrets/**`, holds at any depth.
  const isOneFolder = /^(?!(\.\.?|~|\*\*)\/)[^/]+\/\*\*$/.test(path)
  return list !== 'allow' && isOneFolder ? `${tool}(**/${path})` : rule
}

const reasonFrom = (warning: string): string =>
  warning
    .replace(/^The rule .* names no tool of this team, so it matches nothing\./s, 'A team has no such tool.')
    .replace(
      /^Rules name the MCP server (".*?"), which the config does not have\./,
      'No server $1 is offered from .mcp.json.',
    )
    .replace(/ takes no pattern, so .*/s, ' takes no pattern here.')
