import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { printable, SwarmError, type StoredTeam } from '../../core/index.js'
import { addAll, ALL, nestedWork, placesOf, storedIgnored } from '../../plugins/worktrees/index.js'
import { UsageError } from '../exit.js'
import { requireTeam } from '../host.js'

// Reads a team's branches and worktrees, for `swarm diff` and `swarm merge`.

interface TeamRepo {
  stored: StoredTeam
  repo: string
  all: string
  names: string[]
  worktree(name: string): string
  branch(name: string): string
}

/** `cwd` is the top of a checkout. Left to search, git would take an enclosing repository for one that is gone. */
export async function gitBytes(cwd: string, args: string[], env = {}): Promise<Buffer> {
  const where = [`--git-dir=${join(cwd, '.git')}`, `--work-tree=${cwd}`, '--no-optional-locks']
  const { failed, stdout, stderr, shortMessage } = await execa('git', [...where, ...args], {
    cwd,
    env: { GIT_INDEX_FILE: undefined, GIT_COMMON_DIR: undefined, ...env },
    reject: false,
    maxBuffer: Infinity,
    encoding: 'buffer',
    stripFinalNewline: false,
  })
  if (!failed) return Buffer.from(stdout)
  throw new SwarmError('GIT', Buffer.concat([stdout, stderr]).toString().trim() || (shortMessage ?? ''))
}

export const git = async (cwd: string, args: string[], env = {}): Promise<string> =>
  (await gitBytes(cwd, args, env)).toString().trimEnd()

const inWorktree =
  (folder: string, env = {}) =>
  (...args: string[]): Promise<string> =>
    git(folder, ['-c', 'core.safecrlf=false', '-c', 'core.fsmonitor=false', ...args], env)

export async function openRepo(): Promise<TeamRepo> {
  const team = requireTeam()
  const { repo, folder, branch, worktree } = placesOf(fs, team.name, team.paths)
  if (!repo || !(await git(repo, ['branch', '--list', branch(ALL)])))
    throw new UsageError(`Team ${team.name} has no work on a branch: none of its members has worked in a worktree.`)
  const branches = await git(repo, ['for-each-ref', '--format=%(refname:lstrip=4)', `refs/heads/${branch('')}`])
  const found = new Set([...(fs.existsSync(folder) ? fs.readdirSync(folder) : []), ...branches.split('\n')])
  // What was set aside has a dot in its name, which no member has.
  const names = [...found].filter((name) => name && name !== ALL && !name.includes('.'))
  return { stored: team, repo, all: branch(ALL), names, worktree, branch }
}

/** A worktree may have been removed, or have lost its repository to a fresh clone. */
const isCheckout = (folder: string): Promise<boolean> =>
  git(folder, ['rev-parse', '-q', '--verify', 'HEAD']).then(Boolean, () => false)

/** What a member has not landed: in its worktree, or without one on its branch. */
export async function unlandedBy(team: TeamRepo, name: string, ...flags: string[]): Promise<Buffer> {
  const { repo, all, worktree, branch } = team
  if (await isCheckout(worktree(name))) return diffOf(worktree(name), all, ...flags)
  if (!(await git(repo, ['branch', '--list', branch(name)]))) return Buffer.alloc(0)
  return gitBytes(repo, ['diff', ...flags, `${all}...${branch(name)}`, '--'])
}

/** All that a worktree has and `base` lacks, new files too. A copy of the index leaves the member's own alone. */
async function diffOf(worktree: string, base: string, ...flags: string[]): Promise<Buffer> {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'swarm-diff-'))
  try {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') }
    // Only the real index tells a file that a sparse checkout leaves out from a deleted one.
    const index = join(await git(worktree, ['rev-parse', '--absolute-git-dir']), 'index')
    if (fs.existsSync(index)) fs.cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true })
    else await git(worktree, ['read-tree', 'HEAD'], env)
    await addAll(inWorktree(worktree, env))
    const start = await git(worktree, ['merge-base', base, 'HEAD'])
    return await gitBytes(worktree, ['diff', '--cached', ...flags, start], env)
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}

export const note = (text: string): void => void process.stderr.write(`${printable(text)}\n`)

export async function noteUnlanded(team: TeamRepo): Promise<void> {
  const { names, worktree, branch } = team
  for (const name of names) {
    const where = fs.existsSync(worktree(name)) ? `in ${worktree(name)}` : `on ${branch(name)}`
    if ((await unlandedBy(team, name, '--name-only')).length > 0)
      note(`${name} has work that has not landed: \`swarm diff ${name}\` shows it, ${where}.`)
    await noteHidden(team, name)
  }
}

/** No diff shows ignored files, or work inside a nested repository. Says whether the member has any. */
export async function noteHidden({ stored, worktree, all }: TeamRepo, name: string): Promise<boolean> {
  if (!(await isCheckout(worktree(name)))) {
    const hasFiles = fs.existsSync(worktree(name)) && fs.readdirSync(worktree(name)).length > 0
    if (hasFiles) note(`${worktree(name)} is no longer a git worktree, so no diff shows the files in it.`)
    return hasFiles
  }
  const found = await nestedWork(worktree(name), { fs, gitAt: inWorktree, base: all })
  const ignored = await storedIgnored(stored, name, worktree(name), inWorktree(worktree(name)), fs)
  found.push(...ignored.map((line) => `Git ignores ${line}`))
  if (found.length > 0) note([`${name} has work that can't land, in ${worktree(name)}:`, ...found].join('\n- '))
  return found.length > 0
}
