import { list, literal } from '../literal.js'
import type { Carried } from './index.js'
import { ROLES } from './roles.js'
import { LISTS, SETTINGS, type Rules } from './rules.js'
import { SERVERS, type Server } from './servers.js'

const countOf = (rules: Rules): number => LISTS.flatMap((name) => rules[name]).length
const indented = (code: string, by: string): string => code.replaceAll('\n', `\n${by}`)
const commented = (code: string): string => `// ${indented(code, '    // ')}`

const rulesCall = (rules: Rules): string =>
  `permissionRules({\n${LISTS.filter((name) => rules[name].length > 0)
    .map((name) => `  ${name}: ${list(rules[name], '  ')},\n`)
    .join('')}}),`

function code(value: string | string[] | Server['entry'] | Record<string, string>): string {
  if (typeof value === 'string') return literal(value)
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`
  const pairs = Object.entries(value)
    .filter(([, each]) => typeof each === 'string' || Object.keys(each).length > 0)
    .map(([name, each]) => `${key(name)}: ${code(each)}`)
  return `{ ${pairs.join(', ')} }`
}

const key = (name: string): string => (/^[a-z]\w*$/i.test(name) ? name : literal(name))

/** Entries of the config's `plugins`, each with its comment. */
export function carriedPlugins({ rules, servers, serverRules }: Carried): string[] {
  const entries = servers.map(({ name, entry }) => `    ${key(name)}: ${code(entry)},\n`)
  const offer = [`mcpTools({\n  servers: {\n${entries.join('')}  },\n}),`]
  if (countOf(serverRules) > 0) offer.push(rulesCall(serverRules))
  return [
    countOf(rules) > 0 &&
      `// From ${SETTINGS}. Later changes to that file do not reach here.\n    ${indented(rulesCall(rules), '    ')}`,
    servers.length > 0 &&
      `// From ${SERVERS}. To use them, uncomment all of this block. Servers run outside the sandbox.\n    ${commented(offer.join('\n'))}`,
  ].filter((entry) => entry !== false)
}

/** Lines for the end of the config's `members`. */
export function carriedMembers({ roles }: Carried, inWorktrees: boolean): string {
  const more = inWorktrees ? ', worktree: true' : ''
  const lines = roles.map(({ name, roleFile }) => `{ name: ${literal(name)}, roleFile: ${literal(roleFile)}${more} },`)
  return lines.length > 0
    ? `\n    ${commented([`From ${ROLES}. Uncomment those that you want, and give a \`mode\` to any that edits.`, ...lines].join('\n'))}`
    : ''
}

/** Paragraphs for the terminal. */
export function describeCarried({ rules, wide, servers, serverRules, roles, left }: Carried): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}\n\n${lines.map((line) => `- ${line.replaceAll('\n', '\\n')}`).join('\n')}`] : []
  const counts = LISTS.map((name) => `${rules[name].length} ${name}`).join(', ')
  const offeredServer = ({ name, variables }: Server): string =>
    `the server ${name}${variables.length > 0 ? `. What may be a secret was not copied: set ${variables.join(', ')} in .env, with the whole text that ${SERVERS} has in that place` : ''}`
  return [
    ...(countOf(rules) > 0 ? [`Carried over the rules of ${SETTINGS}: ${counts}.`] : []),
    ...section('These allow rules are very wide, and nobody may be watching a team. Narrow or delete them:', wide),
    ...section('Offered in the config, commented out:', [
      ...servers.map(offeredServer),
      ...LISTS.flatMap((name) =>
        serverRules[name].length > 0 ? `with the servers, ${name} ${serverRules[name].join(', ')}` : [],
      ),
      ...roles.map(({ name, roleFile }) => `the member ${name}, from ${roleFile}`),
    ]),
    ...section('Not carried over:', left),
  ]
}
