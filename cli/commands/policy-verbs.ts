import type { CommandModule } from 'yargs'
import { command, config, json, text } from '../command.js'

const MODES = ['plan', 'readOnly', 'default', 'acceptEdits', 'bypassPermissions'] as const

const verbs = [
  command('check <tool> [arg]', 'Say what the config would decide, and why. Nothing runs', (yargs) =>
    yargs
      .positional('tool', { type: 'string', demandOption: true })
      .positional('arg', { type: 'string', describe: 'The command, path or URL; for other tools, the input as JSON' })
      .options({ as: text('The member that calls. Default: the lead'), mode: { choices: MODES }, config, json }),
  ).runs(async () => (await import('./policy.js')).check),
  command('replay', "List the past decisions that today's config changes", (yargs) =>
    yargs.options({
      log: text("An audit log. Default: the team's"),
      strict: { type: 'boolean', describe: 'Exit 1 if any changes' },
      config,
      json,
    }),
  ).runs(async () => (await import('./policy.js')).replay),
  command('always', 'List the rules that "always" added, or take one back', (yargs) =>
    yargs.options({ revoke: text('The rule to take back'), config, json }),
  ).runs(async () => (await import('./policy.js')).always),
]

export const policyCommand: CommandModule = {
  command: 'policy',
  describe: 'Try the rules: check, replay, always',
  builder: (yargs) => yargs.command(verbs).demandCommand(1, 'Name one of check, replay or always.'),
  handler() {},
}
