import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'

export const REPO = dirname(dirname(fileURLToPath(import.meta.url)))
export const SCRATCH_PREFIX = 'swarm-eval-'

/** The folders that hold the checks and solutions: the jobs in each worktree, and git's history of them. */
export async function answerFolders(): Promise<string[]> {
  const git = async (...args: string[]): Promise<string[]> => {
    const { failed, stdout } = await execa('git', args, { cwd: REPO, lines: true, reject: false })
    return failed ? [] : stdout
  }
  const worktrees = (await git('worktree', 'list', '--porcelain')).flatMap(
    (line) => /^worktree (.+)/.exec(line)?.[1] ?? [],
  )
  const history = await git('rev-parse', '--path-format=absolute', '--git-common-dir')
  const folders = [...[REPO, ...worktrees].map((top) => join(top, 'eval/jobs')), ...history]
  return [...new Set(folders.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder)))]
}

/** The scratch folders beside this one, which may hold a solved job. */
export const otherRuns = (scratch: string): string[] =>
  readdirSync(dirname(scratch), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name.startsWith(SCRATCH_PREFIX))
    .map(({ name }) => join(dirname(scratch), name))
    .filter((folder) => folder !== scratch)

/** Bubblewrap's arguments that make these folders look empty. */
export const masks = (folders: string[]): string[] => folders.flatMap((folder) => ['--tmpfs', folder])

export const masked = (folders: string[], argv: string[]): string[] =>
  ['--die-with-parent', '--dev-bind', '/', '/'].concat(masks(folders), '--', argv)
