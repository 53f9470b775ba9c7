import type { CommandModule } from 'yargs'
import { command, json, text } from '../command.js'

const required = { type: 'string', demandOption: true } as const
const words = { type: 'string', array: true } as const

/** The verbs that read or steer a team from another terminal. None executes the config. */
export const teamCommands: CommandModule[] = [
  command('status', 'Show the members, and what each has spent', (yargs) => yargs.options({ json })).runs(
    async () => (await import('./status.js')).status,
  ),
  command('logs [name]', 'Show what one member, or all, read, said and did', (yargs) =>
    yargs
      .positional('name', { type: 'string' })
      .options({ json, follow: { type: 'boolean', alias: 'f', describe: 'Go on until the team ends' } }),
  ).runs(async () => (await import('./logs.js')).logs),
  command('tasks', 'List the tasks', (yargs) => yargs.options({ json })).runs(
    async () => (await import('./tasks.js')).tasks,
  ),
  command('diff [name]', 'Show the landed work that you have not merged, or what a member has not landed', (yargs) =>
    yargs.positional('name', { type: 'string' }),
  ).runs(async () => (await import('./diff.js')).diff),
  command('merge', 'Merge the landed work into your branch', (yargs) => yargs).runs(
    async () => (await import('./merge.js')).merge,
  ),
  command('send <name> [text..]', 'Write to a member, or to "all"', (yargs) =>
    yargs.positional('name', required).positional('text', words),
  ).runs(async () => (await import('./steer.js')).send),
  command('approvals', 'Show the requests that wait for you', (yargs) => yargs.options({ json })).runs(
    async () => (await import('./approvals.js')).approvals,
  ),
  command('approve <id>', 'Approve a request', (yargs) =>
    yargs
      .positional('id', required)
      .options({ always: { type: 'boolean', describe: 'Also add the rules that `swarm approvals` shows for it' } }),
  ).runs(async () => (await import('./approvals.js')).approve),
  command('reject <id>', 'Reject a request', (yargs) =>
    yargs.positional('id', required).options({ reason: text('What the member is told') }),
  ).runs(async () => (await import('./approvals.js')).reject),
  command('audit', 'List every decision, and who made it', (yargs) => yargs.options({ json })).runs(
    async () => (await import('./audit.js')).audit,
  ),
  command('spawn <name> [prompt..]', 'Add a teammate, or start a stopped one again', (yargs) =>
    yargs
      .positional('name', required)
      .positional('prompt', words)
      .options({
        role: text('Standing instructions'),
        model: text('provider/id'),
        mode: text('What it may do without asking'),
        backend: text('Where it runs'),
        worktree: { type: 'boolean', describe: 'Give it its own git worktree' },
        plan: { type: 'boolean', describe: 'It changes nothing until its plan is approved' },
      }),
  ).runs(async () => (await import('./steer.js')).spawn),
  command('interrupt <name>', "End a member's turn", (yargs) => yargs.positional('name', required)).runs(
    async () => (await import('./steer.js')).interrupt,
  ),
  command('stop <name>', 'Stop a teammate', (yargs) => yargs.positional('name', required)).runs(
    async () => (await import('./steer.js')).stop,
  ),
  command('mode <name> <mode>', 'Change what a member may do without asking', (yargs) =>
    yargs.positional('name', required).positional('mode', required),
  ).runs(async () => (await import('./steer.js')).mode),
  command('attach', 'Watch and steer a running team', (yargs) =>
    yargs.options({ panes: { type: 'boolean', describe: 'Show its tmux panes instead' } }),
  ).runs(async () => (await import('./attach.js')).attach),
  command('web', "Print the link to the running team's page", (yargs) => yargs).runs(
    async () => (await import('./steer.js')).web,
  ),
  command('down', 'Stop the team, and keep its state', (yargs) => yargs).runs(
    async () => (await import('./down.js')).down,
  ),
  command('delete', 'Remove a stopped team. Memory and worktrees stay', (yargs) => yargs).runs(
    async () => (await import('./down.js')).deleteTeam,
  ),
]
