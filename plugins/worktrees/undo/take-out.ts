import { messageOf, type Swarm } from '../../../core/index.js'
import { landingRecord, LANDINGS_LOG, latestLandings, TRAILER } from '../../../lib/landings.js'
import { checkNote } from '../../../lib/must-pass.js'
import { tasksService } from '../../../lib/services/tasks.js'
import { ALL, type Places } from '../../../lib/worktree-places.js'
import { merged } from '../applied.js'
import { checkBranches } from '../branches.js'
import { changesIn } from '../changes.js'
import type { Git } from '../git.js'
import type { Landed } from '../history.js'
import { holdingsOf } from '../holdings.js'
import { entriesOf } from '../staging.js'
import type { TeamRepo } from '../team-repo.js'
import { findTarget, listed, refusal } from './target.js'
import { tryOut } from './trial.js'

const MAX_FILES = 20

export interface Undoing {
  swarm: Swarm
  places: Places
  team: TeamRepo
  setup: string | undefined
  signal: AbortSignal
  /** Gets the news for the members. */
  tell(text: string): Promise<void>
}

/** Adds a commit to `all` that reverses one landing. Call it while nothing else lands. Gives the words for the user. */
export async function takeOut(undoing: Undoing, name: string): Promise<string> {
  const { swarm, places, team, setup, signal } = undoing
  const [git, tasks, all] = [team.checkouts.repo, swarm.use(tasksService), places.branch(ALL)]
  const log = swarm.store(LANDINGS_LOG, landingRecord)
  const [tip, head] = [await team.tip(), await git('rev-parse', 'HEAD')]
  const { target, later } = await findTarget(git, name, {
    sides: { base: await team.all.base(tip, head), tip, head },
    records: latestLandings(log.read()),
    taskStatus: tasks?.statusOf(name),
  })
  const { id, subject, member, task } = target
  await team.checkouts.inRepo(() => checkBranches(git, all))

  const { tree, files } = await merged(git, target.commit, target.parent, tip)
  if (!tree) throw await conflict(git, target, later, files)
  const commit = await git('commit-tree', tree, '-p', tip, '-m', `Undo "${subject}"`, '-m', `${TRAILER.undoes}: ${id}`)
  const { branched } = await holdingsOf({ git, all: team.all, tip, places })
  const holder = branched.find(({ landings }) => landings.some((each) => each.id === target.commit))?.branch
  const verify = tasks?.listCheck
  if (verify)
    await tryOut(swarm, places, team.checkouts, { commit, author: member, setup, verify, signal }).catch((error) => {
      if (signal.aborted) return
      const advice = later.length > 0 ? `\nIf later work needs it, undo that first:${listed(newest(later))}` : ''
      throw refusal(`The work does not pass without "${subject}", so nothing was undone.\n${messageOf(error)}${advice}`)
    })
  if (signal.aborted) throw refusal('The undo was stopped before its end, so nothing was undone.')
  // If the user has moved `all` meanwhile, what was verified is not what they would get.
  if (!(await team.checkouts.inRepo(() => team.all.move(tip, commit)))) return takeOut(undoing, name)

  const record = latestLandings(log.read()).find((each) => each.id === id)
  if (record) log.append({ ...record, undoneAt: Date.now() })
  if (task) tasks?.markUndone({ id: task, subject: target.title })
  const changed =
    some(entriesOf(await git('diff', '--name-only', '-z', '--no-renames', tip, commit, '--'))) || 'no file'
  await undoing.tell(
    `The user has undone "${subject}", which ${member} had landed. It is taken out of ${all}, which changes ${changed}. Do not redo it, restore it or build on it, unless the user asks.`,
  )
  await team.refreshView().catch(() => {})
  const elsewhere = holder
    ? `\nYour branch ${holder} still has that work. Revert it there, or make the branch anew.`
    : ''
  return `Undid "${subject}" on ${all}. This changes ${changed}.\n${checkNote([verify])}${elsewhere}`
}

const newest = (landings: Landed[]): Landed[] => landings.toReversed().slice(0, MAX_FILES)

const some = (files: string[]): string =>
  files.slice(0, MAX_FILES).join(', ') + (files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '')

async function conflict(git: Git, target: Landed, later: Landed[], files: string[]): Promise<Error> {
  const last = later.at(-1)
  const changes = last ? await changesIn(git, '--first-parent', last.commit, `^${target.commit}`) : []
  const touching = new Set(changes.filter(({ paths }) => files.some((file) => paths.has(file))).map(({ id }) => id))
  const causes = later.filter(({ commit }) => touching.has(commit))
  const advice =
    causes.length > 0
      ? `Undo these first, in this order, or ask the team to take the change out:${listed(newest(causes))}`
      : 'Ask the team to take the change out.'
  return refusal(
    `Later work conflicts with undoing "${target.subject}", in ${some(files)}. Nothing was undone.\n${advice}`,
  )
}
