/** Runs git, and gives what it printed. */
export type Run = (...args: string[]) => Promise<string>

/** The entries that a git command prints with `-z`. */
export const entriesOf = (output: string): string[] => output.split('\0').filter(Boolean)

/** Untracked folders that are repositories themselves. They are the only folders that git lists here. */
export const newRepos = async (git: Run): Promise<string[]> =>
  entriesOf(await git('ls-files', '-z', '--others', '--exclude-standard'))
    .filter((path) => path.endsWith('/'))
    .map((path) => path.slice(0, -1))

/** Stages all changes but those of `setup`, and new repositories, which git would either refuse or record as links that hide their files. */
export async function addAll(git: Run, { mayHaveNewRepos = true } = {}): Promise<void> {
  // `--sparse` came with git 2.34, so only a sparse checkout gets it.
  const isSparse = (await git('config', '--bool', 'core.sparseCheckout').catch(() => '')) === 'true'
  const excluded = (mayHaveNewRepos ? await newRepos(git) : []).map((path) => `:(exclude,literal)${path}`)
  await git('add', '-A', ...(isSparse ? ['--sparse'] : []), '--', '.', ...excluded)
  const made = await madeBySetup(git)
  if (made.size === 0) return
  const edited = new Set(await differences(git, '--cached', SETUP))
  const merged = new Set(await differences(git, 'HEAD...MERGE_HEAD').catch(() => []))
  const untouched = [...made].filter((path) => !edited.has(path) && !merged.has(path))
  await inBatches(git, ['reset', '-q', 'HEAD'], untouched)
}

/** In each worktree, a commit of the changes that `setup` made. */
export const SETUP = 'refs/worktree/swarm-setup-made'

export const madeBySetup = async (git: Run): Promise<Set<string>> =>
  new Set(await differences(git, `${SETUP}^`, SETUP).catch(() => []))

const differences = async (git: Run, ...sides: string[]): Promise<string[]> =>
  entriesOf(await git('diff', '--name-only', '-z', '--no-renames', ...sides, '--'))

export const BATCH = 500

/** Runs a command on more paths than a command line may hold. */
export async function inBatches(git: Run, command: string[], paths: string[]): Promise<void> {
  for (let start = 0; start < paths.length; start += BATCH)
    await git(...command, '--', ...paths.slice(start, start + BATCH).map((path) => `:(literal)${path}`))
}
