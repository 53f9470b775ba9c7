import { readdirSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { DEFAULT_MODEL } from '../../core/internal.js'
import { print, UsageError } from '../exit.js'

/** The first of these files that the project has decides its test command. */
const TEST_COMMANDS = Object.entries({
  'Cargo.toml': 'cargo test',
  'go.mod': 'go test',
  'pyproject.toml': 'pytest',
  'setup.py': 'pytest',
  'requirements.txt': 'pytest',
})

export function init({ model = DEFAULT_MODEL }: { model?: string }): void {
  const files = readdirSync('.')
  const existing = files.find((name) => name.startsWith('swarm.config.'))
  if (existing) throw new UsageError(`${existing} is already here, and was left as it is.`)
  if (!/^[^/\s]+\/\S+$/.test(model)) throw new UsageError(`--model takes provider/id, such as ${DEFAULT_MODEL}.`)
  const folder = basename(process.cwd())
  const name = /[\p{L}\p{N}]/u.test(folder) ? folder : 'team'
  const tests = TEST_COMMANDS.find(([file]) => files.includes(file))?.[1] ?? 'npm test'
  writeFileSync('swarm.config.ts', template(name, model, tests), { flag: 'wx' })
  print(`Wrote swarm.config.ts. It uses ${model}, and lets members run \`${tests}\`. Next:

  swarm doctor           # says what is missing, such as the model's key
  swarm up "your goal"`)
}

const literal = (text: string): string => (/^[\w ./:-]*$/.test(text) ? `'${text}'` : JSON.stringify(text))

const template = (name: string, model: string, tests: string): string => `import { defineConfig } from 'swarmup'
import { budget, permissionRules } from 'swarmup/plugins'

export default defineConfig({
  name: ${literal(name)},

  // provider/id, for anthropic, openai, google, openrouter or ollama.
  // The key comes from the environment or from a .env beside this file, such as ANTHROPIC_API_KEY.
  model: ${literal(model)},

  // The lead gets your goal, and hands out the work.
  lead: { role: 'Split the goal, and check the result yourself.' },

  // A teammate is idle, and costs nothing, until it gets mail.
  // Modes: readOnly, default (asks before edits), acceptEdits, bypassPermissions.
  members: [
    { name: 'researcher', role: 'Find causes in the code.', mode: 'readOnly' },
    { name: 'coder', role: 'Make the change, and run the tests.', mode: 'acceptEdits' },
  ],

  plugins: [
    // What no mode or rule allows is asked. With nobody to ask, it is refused and listed at the end.
    permissionRules({ allow: ['Bash(${tests}:*)'], deny: ['Read(.env*)', 'Bash(git push:*)'] }),

    // The team stops at either limit. Raise it, and run swarm up to go on.
    budget({ maxTokens: 5_000_000, maxMinutes: 60 }),
  ],
})
`
