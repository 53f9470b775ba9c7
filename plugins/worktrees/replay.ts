import { isAncestor, isOurs, type Git } from './git.js'
import { entriesOf } from './staging.js'

// Carries work over to another commit. It makes only objects: no ref, index or file changes.

/** A commit, and the paths that it changed from its first parent. */
interface Change {
  id: string
  parent: string
  paths: Set<string>
}

/** The tree of `onto` with the changes from `from` to `to`. Absent if they conflict. */
export async function applied(git: Git, from: string, to: string, onto: string): Promise<string | undefined> {
  // Before git 2.40, `merge-tree` can't be given a base. So both sides get it as their only ancestor.
  const root = await git('commit-tree', `${from}^{tree}`, '-m', 'Base')
  const side = (commit: string): Promise<string> => git('commit-tree', `${commit}^{tree}`, '-p', root, '-m', 'Side')
  const { exitCode, stdout, stderr } = await git.run('merge-tree', '--write-tree', await side(onto), await side(to))
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`\`git merge-tree\` failed. It needs git 2.38. ${stderr}`)
  return exitCode === 0 ? stdout.trim() : undefined
}

export const treeOf = (git: Git, commit: string): Promise<string> => git('rev-parse', `${commit}^{tree}`)

/** Puts on `head` the landings from `base` to `tip` that the user has not taken. `conflicts` has the subjects of those left out. */
export async function replay(
  git: Git,
  { base, tip, head }: Record<'base' | 'tip' | 'head', string>,
): Promise<{ commit: string; conflicts: string[] }> {
  const landings = await changesIn(git, '--first-parent', tip, `^${base}`, `^${head}`)
  const open = await untaken(git, landings, await changesIn(git, head, `^${base}`, `^${tip}`))
  const isBaseKept = await isAncestor(git, base, head)
  const conflicts: string[] = []
  let commit = head
  for (const { id, parent } of open) {
    const [name = '', email = '', date = '', message = ''] = (
      await git('log', '-1', '--format=%an%x00%ae%x00%aI%x00%B', id, '--')
    ).split('\0')
    const tree = await applied(git, parent, id, commit)
    if (!tree) conflicts.push(message.split('\n')[0] ?? id)
    if (!tree || tree === (await treeOf(git, commit))) continue
    // The user's own commit stays an ancestor, unless that would bring back what was left out.
    const kept = !isOurs(email) && isBaseKept && conflicts.length === 0 ? ['-p', id] : []
    const asAuthor = git.with({ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date })
    commit = await asAuthor('commit-tree', tree, '-p', commit, ...kept, '-m', message)
  }
  return { commit, conflicts }
}

/** Oldest first. */
async function changesIn(git: Git, ...range: string[]): Promise<Change[]> {
  const how = ['--topo-order', '--reverse', '--diff-merges=first-parent', '--no-renames', '--name-only', '-z']
  const changes: Change[] = []
  // No path starts with a slash.
  for (const entry of entriesOf(await git('log', ...how, '--format=/%H %P', ...range, '--'))) {
    const [, id, parent] = /^\/(\w+) (\w*)/.exec(entry) ?? []
    if (id) changes.push({ id, parent: parent ?? '', paths: new Set() })
    else changes.at(-1)?.paths.add(entry.replace(/^\n/, ''))
  }
  return changes.filter(({ parent }) => parent)
}

/** A squash, rebase or cherry-pick leaves no link. So work counts as taken if a commit of the user's brought it in, whatever came after. */
async function untaken(git: Git, landings: Change[], commits: Change[]): Promise<Change[]> {
  const touched = new Set(commits.flatMap(({ paths }) => [...paths]))
  const has = async (commit: string, from: string, to: string): Promise<boolean> =>
    (await applied(git, from, to, commit)) === (await treeOf(git, commit))

  async function brings({ id, parent, paths }: Change, from: string, last: Change): Promise<boolean> {
    if (![...last.paths].some((path) => paths.has(path))) return false
    const changed = entriesOf(await git('diff', '--name-only', '-z', '--no-renames', from, last.id, '--'))
    if (!changed.every((path) => touched.has(path))) return false
    return (await has(id, from, last.id)) && !(await has(parent, from, last.id))
  }

  /** The newest commit that brought in the first so many landings together. */
  async function lastSquash(from: string): Promise<{ count: number; place: number }> {
    for (const [place, commit] of [...commits.entries()].toReversed())
      for (const [index, landing] of [...landings.entries()].toReversed())
        if (await brings(commit, from, landing)) return { count: index + 1, place }
    return { count: 0, place: 0 }
  }

  const { count, place } = await lastSquash(landings[0]?.parent ?? '')
  const open: Change[] = []
  for (const landing of landings.slice(count)) {
    let isPicked = false
    for (const commit of commits.slice(place)) isPicked ||= await brings(commit, landing.parent, landing)
    if (!isPicked) open.push(landing)
  }
  return open
}
