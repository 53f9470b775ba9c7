import { merged, treeOf } from './applied.js'
import { isAncestor, isOurs, type Git } from './git.js'
import type { Landing, Sides } from './taken.js'

export interface Replayed {
  commit: string
  /** The landings that changed nothing, since `head` has their changes. */
  empty: Landing[]
  /** The first landing that conflicts, and all after it, which may depend on it. */
  conflicts: Landing[]
  /** Where that first one conflicts. */
  files: string[]
}

/** Puts landings on `head`, up to the first that conflicts. It makes only objects: no ref, index or file changes. */
export async function replay(git: Git, { base, head }: Sides, open: Landing[]): Promise<Replayed> {
  const isBaseKept = await isAncestor(git, base, head)
  const empty: Landing[] = []
  let commit = head
  for (const [index, landing] of open.entries()) {
    const { id, parent, message } = landing
    if (parent === commit) {
      commit = id
      continue
    }
    const { tree, files } = await merged(git, parent, id, commit)
    if (!tree) return { commit, empty, conflicts: open.slice(index), files }
    if (tree === (await treeOf(git, commit))) {
      empty.push(landing)
      continue
    }
    const [name = '', email = '', date = ''] = (await git('log', '-1', '--format=%an%x00%ae%x00%aI', id, '--')).split(
      '\0',
    )
    // The user's own commit stays an ancestor, unless that would bring back a branch that they have left.
    const kept = !isOurs(email) && isBaseKept ? ['-p', id] : []
    const asAuthor = git.with({ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date })
    commit = await asAuthor('commit-tree', tree, '-p', commit, ...kept, '-m', message)
  }
  return { commit, empty, conflicts: [], files: [] }
}
