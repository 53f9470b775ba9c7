import { randomUUID } from 'node:crypto'
import { SwarmError, type Swarm } from '../../core/index.js'
import type { LandingRecord } from '../../lib/landings.js'
import type { Asked, Gate } from './gate.js'
import { accountOf, messageFor, oneLine } from './message.js'
import type { Records } from './records.js'
import type { TeamRepo } from './team-repo.js'
import type { Car, Train } from './train.js'
import { filesChanged, type FileChange } from './tree-diff.js'
import { squash } from './tree.js'
import { takeOff, tryOn } from './try-on.js'

// One try at landing a member's work: `board` finds its place in the train, and `ride` verifies it and moves `all`.

/** What a member hands over. */
export interface Work {
  subject: string
  /** Without a task, nothing is checked unless a file has changed. */
  task?: string
  /** The author's words on it. */
  account?: string
  /** The commands that `verify` runs. */
  checks: string[]
  verify(): Promise<void>
}

export interface Line {
  swarm: Swarm
  team: TeamRepo
  gate: Gate
  records: Records
  train: Train
}

interface Boarded {
  car: Car
  /** The commit that it lands on. */
  base: string
  isTriedOn: boolean
  files: FileChange[]
  record: Omit<LandingRecord, 'at'>
}

/** Brings `all` and the landings ahead into the member's worktree, and makes the commit that would land. One boards at a time. */
export async function board(line: Line, name: string, work: Work): Promise<Boarded | Asked> {
  const { swarm, team, gate, train } = line
  const { fs } = swarm.system
  const git = team.checkouts.git(name)
  const subject = oneLine(swarm.secrets.redact(work.subject))
  if (team.replicas.isRemote(name)) await train.untilEmpty()
  // In this order, since the one ahead may land at any moment.
  const [ahead, tip] = [train.last(), await team.tip()]
  // The wait for other landings may have been long.
  await team.replicas.pull(name)
  const loss = await team.catchUp(name, tip, subject)
  if (loss) throw new SwarmError('GIT', loss)
  await team.renewSetup(name, tip)
  const own = gate.covers(name) ? await squash(git, tip, subject) : await git('rev-parse', 'HEAD')
  const asked = await gate.judge(name, git, tip, own, subject)
  if (asked) return asked

  const base = ahead?.commit ?? tip
  const isTriedOn = base !== tip
  const head = isTriedOn ? (await team.checkouts.isSetUpAlike(tip, base)) && (await tryOn(fs, git, base)) : own
  // A conflict, new dependencies or new ignore rules must wait until the other work has landed.
  if (!head) return train.untilEmpty().then(() => board(line, name, work))
  try {
    const files = await filesChanged(git, base, head)
    const account = accountOf(swarm.secrets.redact(work.account ?? ''))
    const told = { id: randomUUID(), member: name, task: work.task, subject, account }
    // A merge commit of its own, so that every first parent on `all` is a tree that was verified.
    const parents = ['-p', base, '-p', head]
    const commit =
      files.length > 0 ? await git('commit-tree', `${head}^{tree}`, ...parents, '-m', messageFor(told)) : base
    const record = { ...told, commit, files: files.map(({ path }) => path), checks: work.checks }
    return { car: train.add(commit, ahead), base, isTriedOn, files, record }
  } catch (error) {
    await takeOff(fs, git)
    throw error
  }
}

/** Gives the files that landed, or nothing if what was verified is not what would land. */
export async function ride(line: Line, work: Work, boarded: Boarded): Promise<FileChange[] | undefined> {
  const { swarm, team, gate, records } = line
  const { car, base, isTriedOn, files, record } = boarded
  const name = record.member
  let hasLanded = false
  try {
    const check = work.verify()
    await check.catch(() => (car.hasFailed = true))
    await takeOff(swarm.system.fs, team.checkouts.git(name))
    if (car.ahead && !(await car.ahead.hasLanded)) return undefined
    // The author needs the files that the check failed on. They have landed by now.
    if (car.hasFailed && isTriedOn) await team.catchUp(name, base, record.subject)
    await check
    const move = (): Promise<boolean> =>
      records.around({ ...record, at: Date.now() }, () => team.all.move(base, car.commit))
    // The user may have moved `all` meanwhile.
    hasLanded = files.length === 0 || (await team.checkouts.inRepo(move))
    if (!hasLanded) return undefined
    if (files.length === 0) return files
    await team.branches.record(team.checkouts.repo, name, car.commit)
    gate.landed(name)
    await team.refreshView().catch(() => {})
    return files
  } finally {
    car.end(hasLanded)
  }
}
