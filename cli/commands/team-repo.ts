import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { printable, SwarmError } from '../../core/index.js'
import { addAll, ALL, nestedWork, placesOf } from '../../plugins/worktrees/index.js'
import { UsageError } from '../exit.js'
import { requireTeam } from '../host.js'

// Reads a team's branches and worktrees, for `swarm diff` and `swarm merge`.

interface TeamRepo {
  repo: string
  all: string
  names: string[]
  worktree(name: string): string
}

export async function gitBytes(cwd: string, args: string[], env = {}): Promise<Buffer> {
  const { failed, stdout, stderr, shortMessage } = await execa('git', args, {
    cwd,
    env,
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
    git(folder, ['--no-optional-locks', '-c', 'core.safecrlf=false', '-c', 'core.fsmonitor=false', ...args], env)

export async function openRepo(): Promise<TeamRepo> {
  const team = requireTeam()
  const { repo, folder, branch, worktree } = placesOf(fs, team.name, team.paths)
  if (!repo || !(await git(repo, ['branch', '--list', branch(ALL)])))
    throw new UsageError(`Team ${team.name} has no work on a branch: none of its members has worked in a worktree.`)
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name !== ALL) : []
  return { repo, all: branch(ALL), names, worktree }
}

/** All that a worktree has and `base` lacks, new files too. A copy of the index leaves the member's own alone. */
export async function diffOf(worktree: string, base: string, ...flags: string[]): Promise<Buffer> {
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
  const { names, worktree, all } = team
  for (const name of names) {
    if ((await diffOf(worktree(name), all, '--name-only')).length > 0)
      note(`${name} has work that has not landed: \`swarm diff ${name}\` shows it, in ${worktree(name)}.`)
    await noteNested(team, name)
  }
}

/** No diff shows work inside a nested repository. Says whether the member has any. */
export async function noteNested({ worktree, all }: TeamRepo, name: string): Promise<boolean> {
  const found = await nestedWork(worktree(name), { fs, gitAt: inWorktree, base: all })
  if (found.length > 0) note([`${name} has work that can't land, in ${worktree(name)}:`, ...found].join('\n- '))
  return found.length > 0
}
