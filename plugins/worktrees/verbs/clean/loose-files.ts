import fs from 'node:fs'
import { join } from 'node:path'
import { gitIn, type Git } from '../../git.js'
import { entriesOf, SETUP } from '../../staging.js'
import { foreground } from '../terminal.js'

// What a worktree holds that `git status` does not show. A file counts as work unless it is known not to be.

const folderNamed = (names: string): RegExp => new RegExp(`(^|/)(${names.trim().split(/\s+/).join('|')})(/|$)`)
const INSTALLED = folderNamed(String.raw`
  node_modules bower_components \.pnpm-store \.yarn \.pnp\.[^/]+ \.npm \.?venv site-packages [^/]+\.egg-info \.tox \.nox
  \.bundle vendor/bundle Pods \.gradle \.dart_tool __pycache__ \.?cache \.[\w-]+[-_]cache \.eslintcache \.hypothesis
  \.turbo \.next \.nuxt \.svelte-kit \.vite \.nyc_output \.coverage \.DS_Store [^/]+\.(pyc|tsbuildinfo)`)
/** Ignore rules for these names often hide a source file by accident. */
const BUILT = folderNamed(String.raw`dist _?build out target obj coverage htmlcov vendor deps [^/]+\.(o|class)`)

export const gitAt = (folder: string): Git => gitIn(foreground, folder, 'swarm', { GIT_OPTIONAL_LOCKS: '0' })

export interface Origins {
  /** The user's checkout. */
  repo: string
  /** The paths that the member wrote with its tools. */
  written: Set<string>
  /** Whether `written` goes back to when the worktree was made. */
  isComplete: boolean
}

/** Ignored files, and edits that git was told to overlook, which exist nowhere else. */
export async function looseFiles(git: Git, { repo, written, isComplete }: Origins): Promise<string[]> {
  const isBySetup = await setupTest(git)
  const isWork = (path: string): boolean => {
    const isMade = INSTALLED.test(path) || (isComplete && BUILT.test(path))
    if (!written.has(path) && (isMade || isBySetup(join(git.folder, path)))) return false
    return !isCopy(join(git.folder, path), join(repo, path))
  }
  const ignored = (await ignoredIn(git)).filter((path) => !path.endsWith('/'))
  return [...ignored.filter(isWork), ...(await overlookedEdits(git))]
}

/** Submodules and other repositories inside, with changes or with commits that no remote has. */
export async function nestedRepos(git: Git): Promise<string[]> {
  const links = entriesOf(await git('ls-files', '-z', '--stage')).flatMap(
    (entry) => /^160000 [^\t]+\t(.*)/s.exec(entry)?.[1] ?? [],
  )
  const others = entriesOf(await git('ls-files', '-z', '--others')).filter((path) => path.endsWith('/'))
  const found: string[] = []
  for (const path of [...links, ...others]) if (await holdsWork(join(git.folder, path))) found.push(path)
  return found
}

async function holdsWork(folder: string): Promise<boolean> {
  if (!fs.existsSync(join(folder, '.git'))) return fs.existsSync(folder) && fs.readdirSync(folder).length > 0
  const git = gitAt(folder)
  return (
    (await git.attempt('status', '--porcelain', '-unormal', '--ignore-submodules=none')) !== '' ||
    (await git.attempt('rev-list', '-n1', 'HEAD', '--branches', '--glob=refs/stas[h]', '--not', '--remotes')) !== '' ||
    (await ignoredIn(git)).some((path) => !INSTALLED.test(path)) ||
    (await nestedRepos(git)).length > 0
  )
}

const ignoredIn = async (git: Git): Promise<string[]> =>
  entriesOf(await git('ls-files', '-z', '--others', '--ignored', '--exclude-standard'))

/** Tells a file that last changed while `setup` ran. */
export async function setupTest(git: Git): Promise<(file: string) => boolean> {
  const mark = join(await git('rev-parse', '--absolute-git-dir'), 'swarm-setup')
  const lines = fs.existsSync(`${mark}-times`) ? fs.readFileSync(`${mark}-times`, 'utf8').trim().split('\n') : []
  const runs = lines.map((line) => line.split(' ').map(Number))
  // A worktree with no such record still dates its last run.
  const last = await git.attempt('log', '-1', '--format=%ct', `${SETUP}^`, '--')
  if (runs.length === 0 && last && fs.existsSync(mark)) runs.push([Number(last) * 1000, fs.statSync(mark).mtimeMs])
  return (file) => {
    const changed = fs.lstatSync(file, { throwIfNoEntry: false })?.ctimeMs ?? -1
    // The clock of files runs a little behind.
    return runs.some(([began = Infinity, ended = 0]) => changed >= began - 20 && changed <= ended)
  }
}

function isCopy(file: string, original: string): boolean {
  try {
    const [ours, theirs] = [fs.lstatSync(file), fs.lstatSync(original)]
    const isAlike = ours.isFile() && theirs.isFile() && ours.size === theirs.size
    return isAlike && fs.readFileSync(file).equals(fs.readFileSync(original))
  } catch {
    return false
  }
}

/** Changed files that are marked `assume-unchanged` or `skip-worktree`. */
async function overlookedEdits(git: Git): Promise<string[]> {
  const edited: string[] = []
  for (const entry of entriesOf(await git('ls-files', '-z', '-v', '--stage'))) {
    const [, blob, path] = /^[a-zS] 100\d+ (\w+) \d\t(.*)/s.exec(entry) ?? []
    if (path && fs.existsSync(join(git.folder, path)) && (await git.attempt('hash-object', '--', path)) !== blob)
      edited.push(path)
  }
  return edited
}
