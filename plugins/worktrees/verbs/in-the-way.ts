import fs from 'node:fs'
import { join } from 'node:path'
import type { Git } from '../git.js'
import { entriesOf } from '../staging.js'

/** Git overwrites ignored files without a word. A path that `source` only modifies counts too: the user may have untracked it since. */
export async function untrackedInTheWay(git: Git, source: string): Promise<string[]> {
  const list = (...args: string[]): Promise<string[]> => git(...args).then(entriesOf)
  const tracked = new Set(await list('ls-files', '-z'))
  const written = await list('diff', '--name-only', '-z', '--no-renames', '--diff-filter=d', `HEAD...${source}`, '--')
  const found: string[] = []
  for (const path of new Set(written.flatMap((file) => (tracked.has(file) ? [] : (occupant(git.folder, file) ?? [])))))
    if ((await list('ls-files', '-z', '--others', '--', `:(literal,icase)${path}`)).length > 0) found.push(path)
  return found
}

/** What is on disk where a file would go: at its path, or in the place of one of its folders. */
function occupant(repo: string, file: string): string | undefined {
  let path = ''
  for (const part of file.split('/')) {
    path = join(path, part)
    const stats = fs.lstatSync(join(repo, path), { throwIfNoEntry: false })
    if (!stats?.isDirectory()) return stats && path
  }
  return path
}
