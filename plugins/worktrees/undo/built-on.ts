import { TRAILER } from '../../../lib/landings.js'
import { merged } from '../applied.js'
import type { Git } from '../git.js'

/** Whether a worktree's commits since `fork` change what an undo on the way to `tip` took out. To merge them would bring it back. */
export async function isBuiltOnUndone(git: Git, fork: string, tip: string): Promise<boolean> {
  const undos = await git('rev-list', '--first-parent', `--grep=^${TRAILER.undoes}: `, tip, `^${fork}`, '--')
  for (const undo of undos.match(/\w+/g) ?? []) {
    const before = new Set((await merged(git, fork, 'HEAD', `${undo}^`)).files)
    if ((await merged(git, fork, 'HEAD', undo)).files.some((file) => !before.has(file))) return true
  }
  return false
}
