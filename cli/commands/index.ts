import type { CommandModule } from 'yargs'
import { command, config, json, text } from '../command.js'
import { memoryCommand } from './memory-verbs.js'
import { policyCommand } from './policy-verbs.js'
import { teamCommands } from './running.js'

export const commands: CommandModule[] = [
  command('init', 'Write a commented swarm.config.ts', (yargs) => yargs.options({ model: text('provider/id') })).runs(
    async () => (await import('./init.js')).init,
  ),
  command('up [goal..]', 'Start or resume the team. The goal goes to the lead', (yargs) =>
    yargs
      .positional('goal', { type: 'string', array: true })
      .options({
        config,
        model: text("Replace the team's default model"),
        backend: text("Replace the team's default backend"),
        fresh: { type: 'boolean', describe: 'Forget histories, mail and tasks first' },
        json: { type: 'boolean', describe: 'Print one JSON event a line' },
        stay: { type: 'boolean', describe: 'Go on when the team is quiet, until `swarm down`' },
        detach: { type: 'boolean', describe: 'Stay, in the background' },
        check: text('A command that must pass on the result, once the team is quiet'),
        'moved-from': text("The project's former path, to take over the team that ran there"),
        'report-start': { type: 'boolean', hidden: true },
        approvals: {
          choices: ['ask', 'wait', 'deny'] as const,
          describe:
            'What to do with a call that needs a person. Default: wait with --stay or --detach, ask on a terminal, else deny',
        },
      }),
  ).runs(async () => (await import('./up.js')).up),
  ...teamCommands,
  command('mcp', 'Serve MCP on stdio, so that your own assistant leads the team', (yargs) =>
    yargs.options({ config }),
  ).runs(async () => (await import('./mcp.js')).mcp),
  command('node', 'Run members for a team whose host is on another machine', (yargs) =>
    yargs.options({
      config,
      name: text("What `swarm status` calls it. Default: this machine's name"),
      capacity: { type: 'number', default: 8, describe: 'How many members it takes' },
    }),
  ).runs(async () => (await import('./node.js')).node),
  policyCommand,
  memoryCommand,
  command('doctor', 'Check the config, keys and programs', (yargs) => yargs.options({ config, json })).runs(
    async () => (await import('./doctor.js')).doctor,
  ),
]
