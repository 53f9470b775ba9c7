import { LEAD, messageOf, type Team } from '../../core/index.js'
import { mustPass } from '../../lib/must-pass.js'
import { noteFinalCheck } from '../../lib/report/checks.js'
import { landedResult } from '../../lib/services/landed.js'

/** `run`'s `check`, and so `up --check`: runs a command on the landed result when the team is quiet. The first failure goes back to the lead. */
export function addCheck(team: Team, command: string): void {
  let hasFailed = false
  team.hooks.onRun.tap('--check', () => noteFinalCheck(team, command, false))
  team.hooks.onQuiet.tap('--check', async (quiet) => {
    if (quiet.owed.length > 0 || team.members.get(LEAD).state === 'failed') return undefined
    try {
      await mustPass(team, LEAD, 'The check', command, { cwd: (await team.use(landedResult)?.()) ?? team.paths.root })
      noteFinalCheck(team, command, true)
      team.emit({ type: 'notice', level: 'info', text: `The check passed: ${command}` })
      return { ...quiet, check: { passed: true } }
    } catch (error) {
      noteFinalCheck(team, command, false)
      if (!hasFailed)
        await team.send({
          to: LEAD,
          text: `The user's final check does not pass. You have one chance to have it mended.\n${messageOf(error)}`,
        })
      hasFailed = true
      return { ...quiet, check: { passed: false, reason: messageOf(error) } }
    }
  })
}
