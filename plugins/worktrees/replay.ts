import { applied, treeOf } from './applied.js'
import { isAncestor, isOurs, type Git } from './git.js'
import type { Landing, Sides } from './taken.js'

/** Puts landings on `head`, and leaves out those that conflict. It makes only objects: no ref, index or file changes. */
export async function replay(
  git: Git,
  { base, head }: Sides,
  open: Landing[],
): Promise<{ commit: string; conflicts: Landing[] }> {
  const isBaseKept = await isAncestor(git, base, head)
  const conflicts: Landing[] = []
  let commit = head
  for (const landing of open) {
    const { id, parent } = landing
    const [name = '', email = '', date = '', message = ''] = (
      await git('log', '-1', '--format=%an%x00%ae%x00%aI%x00%B', id, '--')
    ).split('\0')
    const tree = await applied(git, parent, id, commit)
    if (!tree) conflicts.push(landing)
    if (!tree || tree === (await treeOf(git, commit))) continue
    // The user's own commit stays an ancestor, unless that would bring back what was left out.
    const kept = !isOurs(email) && isBaseKept && conflicts.length === 0 ? ['-p', id] : []
    const asAuthor = git.with({ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date })
    commit = await asAuthor('commit-tree', tree, '-p', commit, ...kept, '-m', message)
  }
  return { commit, conflicts }
}
