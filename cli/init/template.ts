import { carriedMembers, carriedPlugins } from './carry/write.js'
import type { Findings, Overnight } from './detect.js'
import { list, literal } from './literal.js'

export const MAX_COST_USD = 20

/** The part of the config that differs between its two shapes. */
interface Shape {
  /** Names from `swarmup/plugins`. */
  imports: string[]
  team: string
  /** Each with its comment. */
  plugins: string[]
}

const rules = ({ allow, deny }: Findings): string =>
  `// What no mode or rule allows is asked. With nobody to ask, it is refused and listed at the end.
    // The Read rule covers .env and its like, but not .env.example.
    permissionRules({
      allow: ${list(allow, '      ')},
      deny: ${list(deny, '      ')},
    }),`

const MASK = `// Models, logs and reports get a mark in place of a token, password or private key.
    maskSecrets(),`
const LIMITS = '// The team stops at either limit. Raise it, and run swarm up to go on.'
const MODES = `// A teammate is idle, and costs nothing, until it gets mail.
  // Modes: readOnly, default (asks before edits), acceptEdits, bypassPermissions.`

const attended = (findings: Findings): Shape => ({
  imports: ['budget', 'maskSecrets', 'permissionRules'],
  team: `lead: { role: 'Split the goal, and check the result yourself.' },

  ${MODES}
  members: [
    { name: 'researcher', role: 'Find causes in the code.', mode: 'readOnly' },
    { name: 'coder', role: 'Make the change, and run the tests.', mode: 'acceptEdits' },${carriedMembers(findings.carried, false)}
  ],`,
  plugins: [rules(findings), MASK, `${LIMITS}\n    budget({ maxTokens: 5_000_000, maxMinutes: 60 }),`],
})

const unattended = (findings: Findings, { setup, verify, registries }: Overnight): Shape => ({
  imports: ['budget', 'maskSecrets', 'permissionRules', 'sandbox', 'taskList', 'worktrees'],
  team: `lead: { role: 'Split the goal into tasks for the coders, and review what lands.', mode: 'readOnly' },

  ${MODES}
  // Work in a worktree lands on a branch. Your own files change only when you run swarm merge.
  members: [
    { name: 'researcher', role: 'Find causes in the code.', mode: 'readOnly', worktree: true },
    { name: 'coder', role: 'Make the change, and run the tests.', mode: 'acceptEdits', worktree: true },
    { name: 'coder-2', role: 'Make the change, and run the tests.', mode: 'acceptEdits', worktree: true },${carriedMembers(findings.carried, true)}
  ],`,
  plugins: [
    `// Commands run unasked, in a sandbox. A connection to any other host is asked.
    sandbox({ autoAllow: true, allowDomains: ${list(registries, '    ')} }),`,
    `// \`setup\` is a command that runs in each new worktree.
    worktrees(${setup ? `{ setup: ${literal(setup)} }` : ''}),`,
    `// \`verify\` is a command that must pass before work lands.
    taskList(${verify ? `{ verify: ${literal(verify)} }` : ''}),`,
    rules(findings),
    MASK,
    findings.isPriced
      ? `${LIMITS}\n    budget({ maxCostUsd: ${MAX_COST_USD}, maxMinutes: 600 }),`
      : `${LIMITS}
    // This model's price is not known. For a cap in dollars, set \`price\` beside \`model\`, and maxCostUsd here.
    budget({ maxTokens: 20_000_000, maxMinutes: 600 }),`,
  ],
})

/** The text of swarm.config.ts. */
export function template(findings: Findings): string {
  const { name, model, overnight, checkers, carried } = findings
  const { imports, team, plugins } = overnight ? unattended(findings, overnight) : attended(findings)
  if (carried.servers.length > 0) imports.push('mcpTools')
  plugins.push(...carriedPlugins(carried))
  const statement = (code: string): string =>
    `${checkers.prettier ? '// prettier-ignore\n' : ''}${code}${checkers.semicolons ? ';' : ''}\n`
  return [
    checkers.eslint ? '/* eslint-disable */\n' : '',
    checkers.lacksTypes ? '// @ts-nocheck: the swarm command supplies these imports, and checks the config.\n' : '',
    statement("import { defineConfig } from 'swarmup'"),
    statement(`import { ${imports.sort().join(', ')} } from 'swarmup/plugins'`),
    '\n',
    statement(`export default defineConfig({
  name: ${literal(name)},

  // provider/id, for anthropic, openai, google, openrouter or ollama.
  // The key comes from the environment or from a .env beside this file, such as ANTHROPIC_API_KEY.
  model: ${literal(model)},

  // The lead gets your goal, and hands out the work.
  ${team}

  plugins: [
    ${plugins.join('\n\n    ')}
  ],
})`),
  ].join('')
}
