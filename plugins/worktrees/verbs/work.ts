import { SwarmError, type StoredTeam } from '../../../core/index.js'
import type { ReportedLanding, Unlanded } from '../../../lib/report/shape.js'
import type { Merging, Work } from '../../../lib/report/sources.js'
import { ALL } from '../../../lib/worktree-places.js'
import { changesIn } from '../changes.js'
import { commitOf, isAncestor } from '../git.js'
import { landingsOn } from '../history.js'
import { withoutBranched } from '../holdings.js'
import { withoutStrays } from '../rebuild.js'
import { entriesOf } from '../staging.js'
import { keyOf, landingsOf, withoutUndone } from '../taken.js'
import { leftBehind } from '../takings.js'
import { openRepo, type Repo } from './repo.js'
import { hiddenWork, unlandedBy } from './unlanded.js'

/** Git's part of a report. Absent for a team that has no branch `all`. */
export async function workOf(team: StoredTeam): Promise<Work | undefined> {
  const repo = await openRepo(team).catch((error: unknown) => {
    if (error instanceof SwarmError && ['NO_WORK', 'CLEANED'].includes(error.code)) return undefined
    throw error
  })
  return repo && { merging: () => merging(repo), unlanded: () => unlanded(repo), unrecorded: () => unrecorded(repo) }
}

/** What `swarm merge` would offer, without the trial merge of each landing. */
async function merging({ git, all, tip, places }: Repo): Promise<Merging> {
  const head = await commitOf(git, 'HEAD')
  if (!head) throw new SwarmError('NO_COMMIT', 'Your branch has no commit yet.')
  if (await isAncestor(git, tip, head)) return { branches: [] }
  const sides = { base: await all.base(tip, head), tip, head }
  const { takings } = await leftBehind(git, places.taken, sides)
  const lacking = await landingsOf(git, sides, takings)
  const { open, branched } = await withoutBranched(git, places, sides, takings, lacking.open)
  const { carried } = await withoutStrays(git, open, takings, head)
  const landings = withoutUndone(carried).filter(({ paths }) => paths.size > 0)
  const unmerged = {
    branch: places.branch(ALL),
    landings: landings.map((landing) => ({ id: keyOf(landing), subject: landing.subject })),
    files: [...new Set(landings.flatMap(({ paths }) => [...paths]))].toSorted(),
  }
  return { unmerged: landings.length > 0 ? unmerged : undefined, branches: branched.map(({ branch }) => branch) }
}

async function unlanded(repo: Repo): Promise<Unlanded[]> {
  const found: Unlanded[] = []
  for (const member of repo.names) {
    const trees = await unlandedBy(repo, member)
    const files = trees ? entriesOf(await repo.git('diff', '--name-only', '-z', '--no-renames', ...trees, '--')) : []
    const hidden = (await hiddenWork(repo, member)) ?? []
    if (files.length + hidden.length > 0) found.push({ member, files, hidden })
  }
  return found
}

async function unrecorded({ git, all, tip }: Repo): Promise<ReportedLanding[]> {
  const base = await all.base(tip, (await commitOf(git, 'HEAD')) ?? tip)
  const old = (await landingsOn(git, base, tip)).filter(({ id, commit }) => id === commit)
  if (old.length === 0) return []
  const range = ['--first-parent', tip, `^${base}`]
  const paths = new Map((await changesIn(git, ...range)).map((change) => [change.id, change.paths]))
  const lines = (await git('log', '--format=%H %at', ...range, '--')).split('\n')
  const seconds = new Map(lines.map((line) => line.split(' ') as [string, string]))
  return old.map(({ id, commit, member, task, subject, undoneBy }) => {
    const [at, files] = [Number(seconds.get(commit)) * 1000, [...(paths.get(commit) ?? [])]]
    return { id, commit, at, member, task, subject, files, checks: [], undone: undoneBy !== undefined }
  })
}
