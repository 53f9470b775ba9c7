import { SwarmError } from '../../core/index.js'
import type { Git } from './git.js'
import { entriesOf } from './staging.js'

/** The tree of `onto` with the changes from `from` to `to`. Absent if they conflict. */
export const applied = async (git: Git, from: string, to: string, onto: string): Promise<string | undefined> =>
  (await merged(git, from, to, onto)).tree

/** The same, with the files that conflict. */
export async function merged(
  git: Git,
  from: string,
  to: string,
  onto: string,
): Promise<{ tree?: string; files: string[] }> {
  // Before git 2.40, `merge-tree` can't be given a base. So both sides get it as their only ancestor.
  const root = await git('commit-tree', `${from}^{tree}`, '-m', 'Base')
  const side = (commit: string): Promise<string> => git('commit-tree', `${commit}^{tree}`, '-p', root, '-m', 'Side')
  const how = ['--write-tree', '--name-only', '--no-messages', '-z']
  const { exitCode, stdout, stderr } = await git.run('merge-tree', ...how, await side(onto), await side(to))
  if (exitCode !== 0 && exitCode !== 1)
    throw new SwarmError('OLD_GIT', `\`git merge-tree\` failed. It needs git 2.38. ${stderr}`)
  const [tree, ...files] = entriesOf(stdout)
  return exitCode === 0 ? { tree, files } : { files }
}

export const treeOf = (git: Git, commit: string): Promise<string> => git('rev-parse', `${commit}^{tree}`)
