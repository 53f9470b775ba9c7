import type { Team } from '../../../core/index.js'
import { createTeam } from '../../../index.js'
import { mcpTools } from '../../../plugins/index.js'
import type { Survey } from './index.js'

/** A team that is never started, whose plugins say what they would take. It throws for a server's name that they refuse. */
export async function trialTeam({ dir, model }: Survey, serverNames: string[]): Promise<Team> {
  const servers = Object.fromEntries(serverNames.map((name) => [name, { command: 'unused' }]))
  const team = createTeam({ model, plugins: [mcpTools({ servers })] }, { cwd: dir })
  // It resolves once every plugin has been applied.
  await team.commands.all()
  return team
}
