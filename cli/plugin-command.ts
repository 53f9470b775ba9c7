import { messageOf, type Team } from '../core/index.js'
import { isVerb, suggest } from '../core/internal.js'
import { isStandard, verbs } from './commands/index.js'
import { UsageError } from './exit.js'
import { loadTeam } from './load-team.js'
import { firstWord, runVerb } from './parse.js'

/** Only a verb that is not standard executes the config, to look among its plugins' commands. Sets the exit code. */
export async function runPluginCommand(name: string, words: string[]): Promise<void> {
  const unknown = (others: { name: string }[]): string =>
    `There is no command "${name}". ${suggest(name, [...new Set([...verbs, ...others].map(firstWord))])}`
  const added = await loadTeam()
    .then((team) => team.commands.all())
    .catch((error: unknown) => {
      throw new UsageError(`${unknown([])}\nPlugins' commands could not be looked up. ${messageOf(error)}`)
    })
  const found = added.find((command) => command.name === name)
  if (found && !isVerb(found)) {
    process.exitCode = (await found.run(words)) ?? 0
    return
  }
  const family = added.filter(isVerb).filter((verb) => firstWord(verb) === name)
  if (family.length === 0) throw new UsageError(unknown(added))
  await runVerb(family, [name, ...words])
}

/** One warning for each verb that a standard one hides. It is no error, so that a new standard verb stops no team. */
export const clashesOf = async (team: Team): Promise<string[]> =>
  (await team.commands.all())
    .filter((command) => isStandard(firstWord(command)))
    .map(
      (command) =>
        `A plugin's verb "${command.name}" can never run, since \`swarm ${firstWord(command)}\` is a standard verb. Give it another name.`,
    )
