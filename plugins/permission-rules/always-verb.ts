import { SwarmError, type VerbContext } from '../../core/index.js'
import { userName } from '../../lib/user-name.js'
import { oneLine, table } from '../../lib/table/index.js'
import { alwaysRules } from './always.js'

export async function always(
  args: { config?: string; json?: boolean; revoke?: string },
  { loadTeam, requireUser, print }: VerbContext,
): Promise<void> {
  const kept = (await loadTeam({ file: args.config, reserveStdout: true })).use(alwaysRules)
  if (!kept) throw new SwarmError('USAGE', 'This team has no permissionRules plugin, so it keeps no "always" rules.')
  if (args.revoke !== undefined) {
    requireUser('policy always --revoke')
    await kept.revoke(args.revoke, userName())
    return print(oneLine(`Took back ${args.revoke}.`))
  }
  const rules = kept.list()
  const rows = rules.map(({ rule, by, at, until }) => [
    rule,
    by,
    new Date(at).toISOString(),
    until ? new Date(until).toISOString() : '',
  ])
  print(
    args.json
      ? JSON.stringify(rules)
      : rows.length > 0
        ? table([['RULE', 'BY', 'AT', 'UNTIL'], ...rows])
        : 'There are no "always" rules.',
  )
}
