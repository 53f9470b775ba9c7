import { findTeam, SwarmError, type VerbContext } from '../../core/index.js'
import { oneLine, table } from '../../lib/table/index.js'
import { sharedPolicy } from './judge.js'
import { suggestRules, type Suggestions } from './suggest.js'

export async function suggest(
  args: { config?: string; json?: boolean },
  { loadTeam, print }: VerbContext,
): Promise<void> {
  const team = await loadTeam({ file: args.config, reserveStdout: true })
  const policy = team.use(sharedPolicy)
  if (!policy) throw new SwarmError('USAGE', 'This team has no permissionRules plugin, so no rule would apply.')
  const stored = findTeam({ cwd: team.paths.root, system: team.system })
  const result = await suggestRules(team, policy, stored?.audit() ?? [])
  print(args.json ? JSON.stringify(result) : describe(result))
}

function describe({ prompts, open, saved, suggestions }: Suggestions): string {
  if (prompts === 0) return 'The audit log holds no prompts, so there is nothing to suggest.'
  const summary = `Past prompts: ${prompts}. Not rejected, and still asked today: ${open}.`
  if (suggestions.length === 0) return `${summary} There is no rule to suggest for them.`
  const rows = suggestions.map((each) => [`${each.saved}`, `${each.approved}`, each.rule, each.example.slice(0, 60)])
  return [
    `${summary} These rules would have saved ${saved}.`,
    '',
    table([['SAVED', 'APPROVED', 'RULE', 'EXAMPLE'], ...rows]),
    '',
    'Add those that you trust to the plugins in your config:',
    '',
    'permissionRules({',
    '  allow: [',
    ...suggestions.map(({ rule }) => `    ${oneLine(JSON.stringify(rule))},`),
    '  ],',
    '}),',
  ].join('\n')
}
