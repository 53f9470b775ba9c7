import type { CommandModule } from 'yargs'
import { command, config, text } from '../command.js'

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
        approvals: {
          choices: ['ask', 'wait', 'deny'] as const,
          describe: 'What to do with a call that needs a person. Default: ask on a terminal, else deny',
        },
      }),
  ).runs(async () => (await import('./up.js')).up),
]
