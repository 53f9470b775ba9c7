import { messageOf } from '../core/index.js'
import { suggest } from '../core/internal.js'
import { commands } from './commands/index.js'
import { UsageError } from './exit.js'
import { loadTeam } from './load-team.js'

/** Only a verb that is not standard executes the config, to look among its plugins' commands. */
export async function runPluginCommand(verb: string, args: string[]): Promise<number> {
  const standard = commands.map(({ command }) => String(command).split(' ')[0] ?? '')
  const unknown = (others: string[]): string =>
    `There is no command "${verb}". ${suggest(verb, [...standard, ...others])}`
  const team = await loadTeam().catch((error: unknown) => {
    throw new UsageError(`${unknown([])}\nPlugins' commands could not be looked up. ${messageOf(error)}`)
  })
  const known = team.commands.list()
  const found = known.find(({ name }) => name === verb)
  if (!found) throw new UsageError(unknown(known.map(({ name }) => name)))
  return (await found.run(args)) ?? 0
}
