import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { gitIn, type Git, type Machine } from './git.js'
import { addAll } from './staging.js'

// Moves a worktree's files, committed or not, between machines. It touches neither the index nor the branch.

const OUTGOING = 'refs/worktree/swarm-outgoing'

export interface Transfer {
  git: Git
  /** The tree of the files as they are now. */
  tree(): Promise<string>
  /** Makes the files those of a commit. */
  setFiles(commit: string): Promise<void>
  /** A new commit of a tree, and a bundle that holds it for a repo that has the commits in `has`. */
  pack(tree: string, parent: string, has: string[]): Promise<{ commit: string; bundle: string }>
  unpack(bundle: string): Promise<void>
}

export function transferIn(machine: Machine, folder: string, author: string): Transfer {
  const { fs } = machine.system
  const git = gitIn(machine, folder, author)

  async function withFile<T>(use: (path: string, gitDir: string) => Promise<T>): Promise<T> {
    const gitDir = await git('rev-parse', '--absolute-git-dir')
    const path = join(gitDir, `swarm-${randomUUID()}`)
    return use(path, gitDir).finally(() => fs.rmSync(path, { force: true }))
  }

  /** Starts from a copy of the real index, so that only changed files are read, and those that a sparse checkout leaves out don't count as deleted. */
  const withAllAdded = (...args: string[]): Promise<string> =>
    withFile(async (index, gitDir) => {
      const [real, apart] = [join(gitDir, 'index'), git.with({ GIT_INDEX_FILE: index })]
      if (fs.existsSync(real)) await fs.promises.cp(real, index, { preserveTimestamps: true })
      else await apart('read-tree', 'HEAD')
      await addAll(apart)
      return apart(...args)
    })

  return {
    git,
    tree: () => withAllAdded('write-tree'),
    // A changed file that a sparse checkout left out would count as unchanged from then on.
    setFiles: async (commit) => void (await withAllAdded('read-tree', '-u', '--reset', '--no-sparse-checkout', commit)),
    pack: (tree, parent, has) =>
      withFile(async (path) => {
        const commit = await git('commit-tree', tree, '-p', parent, '-m', `Transfer ${randomUUID()}`)
        await git('update-ref', OUTGOING, commit)
        await git('bundle', 'create', '-q', path, '--ignore-missing', OUTGOING, ...has.map((id) => `^${id}`))
        return { commit, bundle: fs.readFileSync(path, 'base64') }
      }),
    unpack: (bundle) =>
      withFile(async (path) => {
        fs.writeFileSync(path, bundle, 'base64')
        await git('bundle', 'unbundle', path)
      }),
  }
}
