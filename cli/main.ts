#!/usr/bin/env node
import yargs from 'yargs'
import manifest from '../package.json' with { type: 'json' }
import { commands } from './commands/index.js'
import { exit, UsageError } from './exit.js'

const args = process.argv.slice(2)
const [verb] = args
const isStandard = (word: string): boolean =>
  ['help', 'completion'].includes(word) || commands.some(({ command }) => String(command).split(' ')[0] === word)

try {
  if (verb && !verb.startsWith('-') && !isStandard(verb)) {
    process.exitCode = await (await import('./plugin-command.js')).runPluginCommand(verb, args.slice(1))
  } else {
    await yargs(args)
      .scriptName('swarm')
      .usage('swarm <command>\n\nRuns the team of AI agents that swarm.config.ts declares.')
      .command(commands)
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
        throw (
          error ??
          new UsageError(`${message}\nRun \`swarm ${verb && isStandard(verb) ? `${verb} ` : ''}--help\` for usage.`)
        )
      })
      .parseAsync()
  }
  await exit()
} catch (error) {
  await exit(error)
}
