import * as z from 'zod'
import { messageOf, options, parseOptions } from '../../core/index.js'
import { parseCommand, type CommandPattern, type Reading } from './rule-command.js'

/** Rules such as `Bash(npm test:*)`, `Bash(git * main)`, `Read(.env*)`, `Edit(src/**)`, `WebFetch(domain:example.com)` or a tool's name. */
export interface PermissionRulesOptions {
  /** Calls that run unasked. A shell line needs a rule for each of its commands that does more than read. */
  allow?: string[]
  /** Calls that need a person, in every mode and past any `allow`. */
  ask?: string[]
  /** Calls that never run. These win over `ask` and `allow`. */
  deny?: string[]
}

/** A rule with `unsandboxed` applies only to a Bash call that asks to leave the sandbox. One with `inAnyFolder` holds behind a `cd`. */
export type Rule = { text: string; unsandboxed?: boolean; inAnyFolder?: boolean } & (
  | /** `hasPattern` is set if it has brackets that mean nothing for this tool. */
    { kind: 'tool'; tool: string; hasPattern?: boolean }
    /** With `only`, it allows no other tool. */
  | { kind: 'path'; access: 'read' | 'edit'; glob: string; only?: string }
  | { kind: 'domain'; tool: string; host: string }
  | ({ kind: 'command' } & CommandPattern)
)

const EXAMPLES =
  '"Bash(npm test:*)", "Bash(git status)", "Read(.env*)", "Edit(src/**)", "WebFetch(domain:example.com)" or a tool\'s name'
const MAX_PATTERN_CHARS = 4096
const ACCESS = new Map<string, 'read' | 'edit'>([
  ['Read', 'read'],
  ['Glob', 'read'],
  ['Grep', 'read'],
  ['Edit', 'edit'],
  ['Write', 'edit'],
  ['MultiEdit', 'edit'],
])

/** A rule as "always" stores it. It was made from a call, so a `*` in its command is the shell's and no wildcard. */
export const parseRule = (given: string): Rule => readRule(given, 'literal')

function readRule(given: string, reading: Reading): Rule {
  const text = given.trim()
  const [, tool, inner] = /^(mcp__[\w*-]+|[\w-]+)(?:\((.*)\))?$/s.exec(text) ?? []
  const refuse = (why = `Rules look like ${EXAMPLES}.`): never => {
    throw new Error(`${JSON.stringify(given)} is not a rule. ${why}`)
  }
  const body = inner?.trim()
  const isWritten = reading !== 'literal'
  if (!tool || body === '' || (body === '*' && !isWritten)) return refuse()
  if (reading !== 'wide' && /^mcp__(?![^*]+__)[^*]*\*/.test(tool))
    return refuse('An allow rule names its server, as in "mcp__github__*".')
  const unsandboxed = tool === 'Unsandboxed'
  if (body === undefined || body === '*')
    return { text, unsandboxed, kind: 'tool', tool: tool === 'MultiEdit' ? 'Edit' : tool }
  if (isWritten && body.length > MAX_PATTERN_CHARS && body.includes('*'))
    return refuse(`A pattern may have ${MAX_PATTERN_CHARS} characters.`)
  if (tool === 'Bash' || unsandboxed)
    return {
      text,
      unsandboxed,
      kind: 'command',
      ...(parseCommand(body, reading) ??
        refuse('Write one command, as in "Bash(npm test)", or its start, as in "Bash(npm test:*)".')),
    }
  const access = ACCESS.get(tool)
  if (access) {
    if (body.length > MAX_PATTERN_CHARS || body.startsWith('!')) return refuse()
    const only = reading !== 'wide' && (tool === 'Glob' || tool === 'Grep') ? tool : undefined
    return { text, kind: 'path', access, glob: body.replaceAll(/\/{2,}/g, '/'), only }
  }
  if (tool === 'WebFetch' || tool === 'Network') {
    if (isWritten && body === 'domain:*') return { text, kind: 'tool', tool }
    const [, star = '', host = ''] = /^domain:(\*\.)?([^\s/:*@?#]+|\[[\da-f:]+\])$/i.exec(body) ?? []
    if (!host || !URL.canParse(`http://${host}`))
      return refuse(`Write "${tool}(domain:example.com)", or "${tool}(domain:*.example.com)".`)
    return { text, kind: 'domain', tool, host: star + hostOf(`http://${host}`) }
  }
  return isWritten ? { text, kind: 'tool', tool, hasPattern: true } : refuse()
}

export const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : '')

/** Claude Code starts `/a` at the project, and `//a` at the machine's root. A restriction on `/a`, or on `//a.txt`, holds for both. */
const fromBothRoots = (rule: Rule): Rule[] =>
  rule.kind === 'path' && /^\w+\(\s*(\/[^/]|\/\/[^/]*\.[^/]*$)/.test(rule.text)
    ? [rule, { ...rule, glob: `.${rule.glob}` }]
    : [rule]

const ruleList = (reading: Reading): z.ZodType<Rule[], string[] | undefined> =>
  z
    .array(
      z.string().transform((text, context) => {
        try {
          return readRule(text, reading)
        } catch (error) {
          context.addIssue({ code: 'custom', message: messageOf(error) })
          return z.NEVER
        }
      }),
    )
    .default([])
    .transform((rules) => (reading === 'wide' ? rules.flatMap(fromBothRoots) : rules))

const schema = options({ allow: ruleList('narrow'), ask: ruleList('wide'), deny: ruleList('wide') })

/** `caller` is the function that an error names. */
export const parseRules = (caller: string, given: PermissionRulesOptions): Record<'allow' | 'ask' | 'deny', Rule[]> =>
  parseOptions(caller, schema, given)
