import { parse } from 'unbash'
import * as z from 'zod'
import { messageOf, options, parseOptions } from '../../core/index.js'

/** Rules such as `Bash(npm test:*)`, `Read(.env*)`, `Edit(src/**)`, `WebFetch(domain:example.com)` or a tool's name. */
export interface PermissionRulesOptions {
  /** Calls that run unasked. A shell line needs a rule for each of its commands that does more than read. */
  allow?: string[]
  /** Calls that need a person, in every mode and past any `allow`. */
  ask?: string[]
  /** Calls that never run. These win over `ask` and `allow`. */
  deny?: string[]
}

/** A rule with `unsandboxed` applies only to a Bash call that asks to leave the sandbox. */
export type Rule = { text: string; unsandboxed?: boolean } & (
  | { kind: 'tool' }
  | { kind: 'path'; access: 'read' | 'edit'; glob: string }
  | { kind: 'domain'; tool: string; host: string }
  /** `words` is absent if the rule is more than one plain command. It then matches only that whole line. */
  | { kind: 'command'; line?: string; words?: string[]; isPrefix: boolean }
)

const EXAMPLES =
  '"Bash(npm test:*)", "Bash(git status)", "Read(.env*)", "Edit(src/**)", "WebFetch(domain:example.com)" or a tool\'s name'
const MAX_GLOB_CHARS = 4096

export function parseRule(given: string): Rule {
  const text = given.trim()
  const [, tool, inner] = /^([\w-]+(?:__\*)?)(?:\((.*)\))?$/s.exec(text) ?? []
  const refuse = (why: string): never => {
    throw new Error(`${JSON.stringify(given)} is not a rule. ${why}`)
  }
  const unsandboxed = tool === 'Unsandboxed'
  if (tool && inner === undefined) return { text, unsandboxed, kind: 'tool' }
  const body = inner?.trim()
  if (!body || body === '*') return refuse(`Rules look like ${EXAMPLES}.`)
  if (tool === 'Bash' || unsandboxed)
    return {
      text,
      unsandboxed,
      kind: 'command',
      ...(parseCommand(body) ??
        refuse('Write one command, as in "Bash(npm test)", or its start, as in "Bash(npm test:*)".')),
    }
  if ((tool === 'Read' || tool === 'Edit') && body.length <= MAX_GLOB_CHARS && !body.startsWith('!'))
    return { text, kind: 'path', access: tool === 'Read' ? 'read' : 'edit', glob: body }
  if (tool === 'WebFetch' || tool === 'Network') {
    const [, star = '', host = ''] = /^domain:(\*\.)?([^\s/:*@?#]+|\[[\da-f:]+\])$/i.exec(body) ?? []
    if (!host || !URL.canParse(`http://${host}`))
      return refuse(`Write "${tool}(domain:example.com)", or "${tool}(domain:*.example.com)".`)
    return { text, kind: 'domain', tool, host: star + hostOf(`http://${host}`) }
  }
  if (tool === 'Write') return refuse(`"Edit(${body})" covers Write.`)
  return refuse(tool === 'Grep' || tool === 'Glob' ? `"Read(${body})" covers ${tool}.` : `Rules look like ${EXAMPLES}.`)
}

export const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : '')

function parseCommand(body: string): { line?: string; words?: string[]; isPrefix: boolean } | undefined {
  const isPrefix = body.endsWith(':*')
  const line = isPrefix ? body.slice(0, -2) : body
  const { errors, commands } = parse(line)
  const [first] = commands
  if (errors?.length || !first) return undefined
  const node = commands.length === 1 && !first.background ? first.command : undefined
  const words =
    node?.type === 'Command' && node.name && node.redirects.length === 0
      ? [...node.prefix, node.name, ...node.args].map((word) =>
          word.type === 'Word' ? word.value : line.slice(word.pos, word.end),
        )
      : undefined
  return isPrefix ? words && { words, isPrefix } : { line, words, isPrefix }
}

/** A list of rules. In one that restricts, a `*` that was meant as a wildcard would silently restrict nothing. */
const ruleList = (restricts: boolean): z.ZodDefault<z.ZodType<Rule[], string[]>> =>
  z
    .array(
      z.string().transform((text, context) => {
        try {
          const rule = parseRule(text)
          if (
            restricts &&
            rule.kind === 'command' &&
            /[\w ]\*$/.test(rule.line ?? '') &&
            !/\.\w*\*$/.test(rule.line ?? '')
          )
            throw new Error(
              `In ${JSON.stringify(text)} the * is no wildcard. Write "Bash(${rule.line?.slice(0, -1).trim()}:*)".`,
            )
          return rule
        } catch (error) {
          context.addIssue({ code: 'custom', message: messageOf(error) })
          return z.NEVER
        }
      }),
    )
    .default([])

const schema = options({ allow: ruleList(false), ask: ruleList(true), deny: ruleList(true) })

/** `caller` is the function that an error names. */
export const parseRules = (caller: string, given: PermissionRulesOptions): Record<'allow' | 'ask' | 'deny', Rule[]> =>
  parseOptions(caller, schema, given)
