import { TRAILER } from '../../lib/landings.js'
import { isOurs, type Git } from './git.js'
import { partsOf } from './message.js'

/** A landing, as its commit on `all` tells it. */
export interface Landed {
  /** From its trailer. A landing that has none goes by its commit. */
  id: string
  commit: string
  /** Where `all` was before it. */
  parent: string
  member: string
  task?: string
  /** The commit's whole subject: `Task 1: Add the parser`, or `Changes by ann`. */
  subject: string
  /** The subject without `Task 1: `. */
  title: string
  account?: string
  /** The commit that took it out again. */
  undoneBy?: string
}

const TASK = /^Task (\S+): /

/** The landings that `tip` has and `base` lacks, oldest first. Undos, and the user's own commits, are none. */
export const landingsOn = (git: Git, base: string | undefined, tip: string): Promise<Landed[]> =>
  landingsAmong(git, ['--first-parent', tip, ...(base ? [`^${base}`] : [])])

/** The landings that a branch has pointed at, as far as its reflog goes, oldest first. */
export const formerLandings = (git: Git, ref: string): Promise<Landed[]> => landingsAmong(git, ['--walk-reflogs', ref])

async function landingsAmong(git: Git, commits: string[]): Promise<Landed[]> {
  const log = await git('log', '-z', '--encoding=UTF-8', '--format=%H%n%P%n%ae%n%an%n%B', ...commits, '--')
  const landings = new Map<string, Landed>()
  for (const entry of log.split('\0').reverse()) {
    const [commit = '', parents = '', email, author = '', ...message] = entry.split('\n')
    const { subject, account, trailers } = partsOf(message.join('\n'))
    const undone = trailers.get(TRAILER.undoes)
    if (undone !== undefined) {
      const landing = landings.get(undone)
      if (landing) landing.undoneBy = commit
    } else if (
      isOurs(email) &&
      (trailers.has(TRAILER.landing) || TASK.test(subject) || subject === `Changes by ${author}`)
    ) {
      const id = trailers.get(TRAILER.landing) ?? commit
      const [parent = ''] = parents.split(' ')
      const member = trailers.get(TRAILER.member) ?? author
      const task = trailers.get(TRAILER.task) ?? TASK.exec(subject)?.[1]
      landings.set(id, { id, commit, parent, member, task, subject, title: subject.replace(TASK, ''), account })
    }
  }
  return [...landings.values()]
}
