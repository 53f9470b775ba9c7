import type { Git } from './git.js'

/** A commit, and the paths that it changed from its first parent. */
export interface Change {
  id: string
  parent: string
  isMerge: boolean
  subject: string
  message: string
  paths: Set<string>
}

/** Oldest first. */
export async function changesIn(git: Git, ...range: string[]): Promise<Change[]> {
  const how = ['--topo-order', '--reverse', '--diff-merges=first-parent', '--no-renames', '--name-only', '-z']
  const changes: Change[] = []
  // No path starts with a slash.
  for (const entry of (await git('log', ...how, '--format=/%H %P%n%B', ...range, '--')).split('\0')) {
    const [, id, parent = '', others, message = ''] = /^\/(\w+) (\w*)([^\n]*)\n?(.*)/s.exec(entry) ?? []
    const subject = message.split('\n')[0] ?? ''
    if (id) changes.push({ id, parent, isMerge: Boolean(others), subject, message, paths: new Set() })
    else if (entry) changes.at(-1)?.paths.add(entry.replace(/^\n/, ''))
  }
  return changes.filter(({ parent }) => parent)
}
