import yargs, { type Argv, type CommandModule, type Options } from 'yargs'
import type { Verb, VerbOption } from '../core/index.js'
import manifest from '../package.json' with { type: 'json' }
import { UsageError } from './exit.js'

/** `memory` for `memory show`. */
export const firstWord = ({ name }: { name: string }): string => name.split(' ')[0] ?? ''

/** Parses the command line, and runs the verb that it names or prints help. Sets the exit code. */
export async function runVerb(verbs: Verb[], words: string[]): Promise<void> {
  const helpFor = verbs.some((verb) => firstWord(verb) === words[0]) ? `swarm ${words[0]}` : 'swarm'
  await yargs(words)
    .scriptName('swarm')
    .usage('swarm <command>\n\nRuns the team of AI agents that swarm.config.ts declares.')
    .command([...new Set(verbs.map(firstWord))].map((name) => familyModule(name, verbs)))
    .completion('completion', 'Print a completion script for bash or zsh')
    .epilogue("Your plugins' own commands are not listed, since help does not run the config.")
    .demandCommand(1, 'Name a command.')
    .parserConfiguration({ 'parse-numbers': false, 'parse-positional-numbers': false, 'dot-notation': false })
    .strict()
    .detectLocale(false)
    .version(manifest.version)
    .alias('help', 'h')
    .wrap(Math.min(100, process.stdout.columns || 100))
    .fail((message, error) => {
      throw error && error.name !== 'YError'
        ? error
        : new UsageError(`${message}\nRun \`${helpFor} --help\` for usage.`)
    })
    .parseAsync()
}

/** A verb with its sub-verbs. */
function familyModule(name: string, verbs: Verb[]): CommandModule {
  const family = verbs.filter((verb) => firstWord(verb) === name)
  const head = family.find((verb) => verb.name === name)
  const subVerbs = family.filter((verb) => verb !== head)
  if (head && subVerbs.length === 0) return verbModule(name, head)
  const wordOf = (verb: Verb): string => verb.name.slice(name.length + 1)
  const choices = subVerbs.map(wordOf).join(', ')
  return {
    command: name,
    describe: head?.description ?? choices,
    builder(parser) {
      parser.command(subVerbs.map((verb) => verbModule(wordOf(verb), verb)))
      return head?.run ? parser.command(verbModule('$0', head)) : parser.demandCommand(1, `Name one of: ${choices}.`)
    },
    handler() {},
  }
}

function verbModule(word: string, verb: Verb): CommandModule {
  const positionals = Object.entries(verb.positionals ?? {})
  const usage = positionals.map(([key, { required, variadic }]) =>
    variadic ? `[${key}..]` : required ? `<${key}>` : `[${key}]`,
  )
  return {
    command: [word, ...usage].join(' '),
    describe: verb.description,
    builder(parser: Argv) {
      for (const [key, { description, variadic }] of positionals)
        parser.positional(key, { type: 'string', description, array: variadic })
      for (const [key, option] of Object.entries(verb.options ?? {})) parser.option(flagOf(key), yargsOption(option))
      return parser
    },
    handler: async (parsed) => (await import('./call-verb.js')).callVerb(verb, parsed),
  }
}

export const flagOf = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)

const yargsOption = (option: VerbOption): Options => ({ ...option, requiresArg: option.type !== 'boolean' })
