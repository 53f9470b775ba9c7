import type { CommandModule } from 'yargs'
import { command, config, json, text } from '../command.js'

const name = { type: 'string', demandOption: true } as const
const scope = { choices: ['personal', 'team'] } as const

const verbs = [
  command('$0', 'List the entries', (yargs) => yargs.options({ config, json })).runs(
    async () => (await import('./memory.js')).list,
  ),
  command('show <name>', 'Print an entry', (yargs) =>
    yargs.positional('name', name).options({ scope, config, json }),
  ).runs(async () => (await import('./memory.js')).show),
  command('add <name> [text..]', 'Write or replace an entry. Without text, read standard input', (yargs) =>
    yargs
      .positional('name', name)
      .positional('text', { type: 'string', array: true })
      .options({
        type: { choices: ['user', 'feedback', 'project', 'reference'] as const, default: 'project' as const },
        description: text('Its line in the index. Default: the first line'),
        scope,
        config,
      }),
  ).runs(async () => (await import('./memory.js')).add),
  command('remove <name>', 'Remove an entry', (yargs) =>
    yargs.positional('name', name).options({ scope, config }),
  ).runs(async () => (await import('./memory.js')).remove),
]

export const memoryCommand: CommandModule = {
  command: 'memory',
  describe: "List the project's memory, or show, add or remove an entry",
  builder: (yargs) => yargs.command(verbs),
  handler() {},
}
