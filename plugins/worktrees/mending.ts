import { join, relative } from 'node:path'
import { isInside, type MemberSpec, type PermissionRequest, type Swarm, type Verdict } from '../../core/index.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { gitIn, type Git } from './git.js'

const DELEGATE =
  'To change landed work, even a typo, give the change as a task to a teammate that has a worktree and can edit. Start one with `worktree: true` if there is none.'
const OWN =
  'To change landed work, create a task and claim it, which brings that work into your worktree. Edit it there, and complete the task.'
const REPORT = 'To have landed work changed, tell the lead.'

/** The one way for this member to change landed work. */
export const wayToMend = ({ isLead, worktree }: MemberSpec, mode: MemberSpec['mode']): string =>
  worktree && mode !== 'readOnly' ? OWN : isLead ? DELEGATE : REPORT

/** Whether `all` has a change to the file that this checkout's commit lacks. */
async function lacksWork(git: Git, all: string, file: string): Promise<boolean> {
  const differs = (...sides: string[]): Promise<string | undefined> =>
    git.attempt('diff', '--name-only', ...sides, '--', `:(literal)${file}`)
  return Boolean((await differs(`HEAD...${all}`)) && (await differs('HEAD', all)))
}

/** Refuses an edit that is meant for landed work and would miss it, and says how such work is changed. */
export async function missesLandedWork(
  swarm: Swarm,
  { repo, folder, worktree, branch }: Places,
  { paths, workerName, mode }: PermissionRequest,
): Promise<Verdict | undefined> {
  if (!repo || !swarm.system.fs.existsSync(folder)) return undefined
  if (!swarm.members.list().some(({ name, node }) => name === workerName && !node)) return undefined
  const { spec } = swarm.members.get(workerName)
  const own = spec.worktreePath ?? repo
  const git = gitIn(swarm, own, 'swarm', { GIT_OPTIONAL_LOCKS: '0' })
  const deny = (why: string): Verdict => ({ behavior: 'deny', reason: `${why} ${wayToMend(spec, mode)}` })
  for (const path of paths) {
    const isInTeam = isInside(folder, path)
    const checkout = isInTeam ? worktree(relative(folder, path).split('/')[0] ?? ALL) : repo
    if (!isInside(checkout, path) || checkout === spec.worktreePath) continue
    const file = relative(checkout, path)
    if (checkout === worktree(ALL) && (!spec.worktree || mode === 'readOnly'))
      return deny(`${path} is only for reading and testing: the next landing replaces it.`)
    if (await lacksWork(git, `refs/heads/${branch(ALL)}`, file))
      return deny(
        `${checkout === own ? '' : `${path} is not in your checkout. `}${join(own, file)} lacks work that has landed on ${branch(ALL)}.`,
      )
  }
  return undefined
}
