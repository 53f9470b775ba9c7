/** Runs git, and gives what it printed. */
export type Run = (...args: string[]) => Promise<string>

/** The entries that a git command prints with `-z`. */
export const entriesOf = (output: string): string[] => output.split('\0').filter(Boolean)

/** Untracked folders that are repositories themselves. They are the only folders that git lists here. */
export const newRepos = async (git: Run): Promise<string[]> =>
  entriesOf(await git('ls-files', '-z', '--others', '--exclude-standard'))
    .filter((path) => path.endsWith('/'))
    .map((path) => path.slice(0, -1))

/** Stages all changes but new repositories, which git would either refuse or record as links that hide their files. */
export async function addAll(git: Run): Promise<void> {
  // `--sparse` came with git 2.34, so only a sparse checkout gets it.
  const isSparse = (await git('config', '--bool', 'core.sparseCheckout').catch(() => '')) === 'true'
  const excluded = (await newRepos(git)).map((path) => `:(exclude,literal)${path}`)
  await git('add', '-A', ...(isSparse ? ['--sparse'] : []), '--', '.', ...excluded)
}
