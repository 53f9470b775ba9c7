import { join } from 'node:path'
import type { FileSystem } from '../../core/index.js'
import { save } from './branches.js'
import type { Git } from './git.js'
import { gitDirOf } from './making.js'
import { addAll } from './staging.js'

// Half a merge would pass for the member's own work. So a mark is on disk for as long as git changes its files.

const markOf = async (fs: FileSystem, git: Git): Promise<string> =>
  join(gitDirOf(fs, git.folder) ?? (await git('rev-parse', '--absolute-git-dir')), 'swarm-changing')

/** Runs a step that changes a committed worktree's files, and takes it back if it fails. */
export async function whole<T>(fs: FileSystem, git: Git, step: () => Promise<T>): Promise<T> {
  const mark = await markOf(fs, git)
  fs.writeFileSync(mark, '')
  try {
    return await step()
  } catch (error) {
    await undoCutOff(fs, git).catch(() => {})
    throw error
  } finally {
    // The member works on from here, and a later undo would take that work too.
    fs.rmSync(mark, { force: true })
  }
}

/** Takes back a step that did not end. The files are saved first, since a person may have edited them. */
export async function undoCutOff(fs: FileSystem, git: Git): Promise<void> {
  const mark = await markOf(fs, git)
  if (!fs.existsSync(mark)) return
  await addAll(git)
  await save(git, await git('commit-tree', await git('write-tree'), '-p', 'HEAD', '-m', 'Cut off'))
  await git('reset', '-q', '--hard')
  fs.rmSync(mark)
}
