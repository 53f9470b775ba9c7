import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { messageOf, SwarmError } from '../../../core/index.js'
import { gitAsUser, gitIn, type Git } from '../git.js'
import { entriesOf } from '../staging.js'
import { outliving, type Checkout } from './commit-steps.js'
import type { Repo } from './repo.js'
import { foreground } from './terminal.js'
import type { Merged } from './whole-merge.js'

export async function requireFreeName(git: Git, name: string): Promise<void> {
  const refuse = (why: string): never => {
    throw new SwarmError('BAD_BRANCH', `${why} Nothing was merged. Give --branch another name.`)
  }
  if ((await git.attempt('check-ref-format', '--branch', name)) !== name) refuse(`"${name}" can't be a branch's name.`)
  if (`${name}/`.startsWith('swarm/')) refuse(`Branches under swarm/ are the teams' own.`)
  for (const other of (await git('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/')).split('\n')) {
    if (other === name) refuse(`The branch ${name} already exists. To add to it, switch to it and leave --branch out.`)
    if (other.startsWith(`${name}/`) || name.startsWith(`${other}/`))
      refuse(`Git can't have a branch ${name} beside the branch ${other}.`)
  }
}

/** Makes a branch at `start`, and does `work` in a checkout of it that is then removed. If that fails, so is the branch. */
export function onNewBranch(
  repo: Repo,
  name: string,
  start: string,
  work: (checkout: Checkout, signal: AbortSignal) => Promise<void>,
): Promise<Merged> {
  return outliving(async (signal) => {
    const ref = `refs/heads/${name}`
    // The empty old value makes this fail if the branch has appeared meanwhile.
    await repo.git('update-ref', '-m', 'swarm merge', ref, start, '')
    const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'swarm-branch-')))
    const folder = join(scratch, basename(repo.git.folder))
    let failure: string | undefined
    try {
      await work(await checkOut(repo, name, folder), signal)
    } catch (error) {
      failure = messageOf(signal.reason ?? error)
    }
    fs.rmSync(scratch, { recursive: true, force: true })
    await repo.git.attempt('worktree', 'remove', '-f', '-f', folder)
    if (failure === undefined) return { isMerged: true, text: '' }
    await repo.git('update-ref', '-d', ref)
    return { isMerged: false, text: `${failure}\nNo branch was made, and your checkout is as it was.` }
  })
}

async function checkOut(repo: Repo, name: string, folder: string): Promise<Checkout> {
  await repo.git('worktree', 'add', '-q', '--no-checkout', folder, name)
  const git = gitIn(foreground, folder, 'swarm')
  // git-crypt looks for its keys in the worktree's own git directory.
  const keys = join(await repo.git('rev-parse', '--absolute-git-dir'), 'git-crypt')
  if (fs.existsSync(keys)) fs.symlinkSync(keys, join(await git('rev-parse', '--absolute-git-dir'), 'git-crypt'))
  await git('reset', '-q', '--hard')
  await lendIgnored(repo.git, git)

  // A relative `core.hooksPath`, such as husky's, would be looked for in the new folder.
  const hooks = await repo.user('rev-parse', '--path-format=absolute', '--git-path', 'hooks')
  const count = Number(process.env.GIT_CONFIG_COUNT ?? 0)
  const user = gitAsUser(foreground, folder).with({
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: 'core.hooksPath',
    [`GIT_CONFIG_VALUE_${count}`]: hooks,
  })
  return { git, user }
}

/** Hooks need what the user has installed. A folder's entries are linked, since `node_modules/` would not ignore a link. */
async function lendIgnored(from: Git, to: Git): Promise<void> {
  const ignored = await from('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory')
  const entries = entriesOf(ignored)
  for (const [index, entry] of entries.entries()) {
    const isFolder = entry.endsWith('/')
    // Git also lists a folder that is not ignored itself, if all in it is. Its entries follow.
    if (isFolder && entries[index + 1]?.startsWith(entry)) continue
    const paths = isFolder ? fs.readdirSync(join(from.folder, entry)).map((each) => entry + each) : [entry]
    for (const path of paths) {
      const [source, link] = [join(from.folder, path), join(to.folder, path)]
      if (basename(path) === '.git' || fs.lstatSync(link, { throwIfNoEntry: false })) continue
      fs.mkdirSync(dirname(link), { recursive: true })
      // Git does not read a .gitignore that is a link.
      if (basename(path) === '.gitignore') fs.copyFileSync(source, link)
      else fs.symlinkSync(source, link)
    }
  }
  // What the branch does not ignore, a hook's `git add -A` would commit.
  await to('clean', '-q', '-f', '-d')
}
