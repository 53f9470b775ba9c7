import { SwarmError } from '../../core/index.js'
import type { Git } from './git.js'
import { entriesOf, inBatches } from './staging.js'

// Git writes no markers in a binary file. A copy of the landed side stands in for them, until the author has chosen.

const LANDED = '.swarm-landed'

const conflict = (start: string, lines: string[]): SwarmError =>
  new SwarmError(
    'CONFLICT',
    `${start}:\n${lines.map((line) => `- ${line}\n`).join('')}Edit each so that it keeps both sides' intent and has no conflict markers. Do not run git for this.`,
  )

const binary = (path: string): string =>
  `${path} is binary to git, so it has no markers. It holds your side, and ${path}${LANDED} holds the landed side. Write the combined result to ${path}. Or take one side whole, and say so in your report: move the copy over the file to drop your change, or delete the copy to drop the landed change.`

const changed = async (git: Git, ...args: string[]): Promise<string[]> =>
  entriesOf(await git('diff', 'HEAD', '--name-only', '-z', '--no-renames', ...args))

const marked = (git: Git): Promise<string[]> => changed(git, '--text', '--no-textconv', '-G^(<{7,}|>{7,}) ')

/** After a merge that failed: sets out its conflicts for the author, if it has any. */
export async function openConflicts(git: Git): Promise<SwarmError | undefined> {
  const paths = entriesOf(await git('diff', '--name-only', '-z', '--diff-filter=U'))
  if (paths.length === 0) return undefined
  const withMarkers = new Set(await marked(git))
  const lines: string[] = []
  for (const path of paths) lines.push(withMarkers.has(path) ? path : await openUnmarked(git, path))
  return conflict('Your changes conflict with work that has landed, in', lines)
}

async function openUnmarked(git: Git, path: string): Promise<string> {
  const stages = await git('ls-files', '--unmerged', '--', `:(literal)${path}`)
  const [, mode, id] = /^(\d+) (\w+) 3\t/m.exec(stages) ?? []
  if (!id || !stages.includes(' 2\t'))
    return `${path} was deleted or moved on ${id ? 'your' : 'the landed'} side, so it has no markers. It lands unless you delete it.`
  if (mode === '160000') return `${path} is a submodule. Check out in it the commit to keep. The landed side has ${id}.`
  await git('update-index', '--add', '--cacheinfo', `${mode},${id},${path}${LANDED}`)
  await git('checkout-index', '-f', '--', path + LANDED)
  return binary(path)
}

/** Before a merge is committed: throws if a conflict is still open, and otherwise removes the copies. */
export async function closeConflicts(git: Git): Promise<void> {
  const copies = entriesOf(await git('ls-files', '-z', '--', `*${LANDED}`))
  const deleted = entriesOf(await git('ls-files', '-z', '--deleted', '--', `*${LANDED}`))
  const lines = (await marked(git)).filter((path) => !copies.includes(path))
  for (const copy of copies) {
    const path = copy.slice(0, -LANDED.length)
    if (!deleted.includes(copy) && (await isUntouched(git, path))) lines.push(binary(path))
  }
  if (lines.length > 0) throw conflict('These files still have conflicts', lines)
  // In one step, since a copy that only the index has lost would land as a new file.
  await inBatches(git, ['-c', 'core.sparseCheckout=false', 'rm', '-qf'], copies)
}

async function isUntouched(git: Git, path: string): Promise<boolean> {
  if ((await changed(git, '--', `:(literal)${path}`)).length === 0) return true
  // If the merge renamed the file, only the index has the author's side under this name.
  const own = await git.attempt('rev-parse', '-q', '--verify', `:2:${path}`)
  return own !== undefined && own === (await git.attempt('hash-object', '--', path))
}

/** For a `catch` where an open conflict may wait for its author. */
export function unlessConflict(error: unknown): void {
  if (!(error instanceof SwarmError && error.code === 'CONFLICT')) throw error
}
