import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { printable, SwarmError } from '../../core/index.js'
import { ALL, placesOf } from '../../plugins/worktrees/index.js'
import { print, UsageError } from '../exit.js'
import { refuseMembers, requireTeam } from '../host.js'

async function git(cwd: string, args: string[], env = {}): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await execa('git', args, {
    cwd,
    env,
    reject: false,
    maxBuffer: Infinity,
  })
  if (failed) throw new SwarmError('GIT', `${stdout}\n${stderr}`.trim() || (shortMessage ?? ''))
  return stdout
}

async function openRepo(): Promise<{ repo: string; all: string; names: string[]; worktree(name: string): string }> {
  const team = requireTeam()
  const { repo, folder, branch, worktree } = placesOf(fs, team.name, team.paths)
  if (!repo || !(await git(repo, ['branch', '--list', branch(ALL)])))
    throw new UsageError(`Team ${team.name} has no work on a branch: none of its members has worked in a worktree.`)
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name !== ALL) : []
  return { repo, all: branch(ALL), names, worktree }
}

/** All that a worktree has and `base` lacks, new files too. A copy of the index leaves the member's own alone. */
async function diffOf(worktree: string, base: string, ...flags: string[]): Promise<string> {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'swarm-diff-'))
  try {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') }
    await git(worktree, ['read-tree', 'HEAD'], env)
    await git(worktree, ['add', '-A'], env)
    return await git(worktree, ['diff', '--cached', ...flags, await git(worktree, ['merge-base', base, 'HEAD'])], env)
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}

const note = (text: string): void => void process.stderr.write(`${printable(text)}\n`)

async function noteUnlanded({ names, worktree, all }: Awaited<ReturnType<typeof openRepo>>): Promise<void> {
  for (const name of names)
    if (await diffOf(worktree(name), all, '--name-only'))
      note(`${name} has work that has not landed: \`swarm diff ${name}\` shows it, in ${worktree(name)}.`)
}

export async function diff({ name }: { name?: string }): Promise<void> {
  const team = await openRepo()
  const member = team.names.find((known) => known.toLowerCase() === name?.toLowerCase())
  if (name !== undefined && name !== ALL && !member)
    throw new UsageError(`"${name}" has no worktree. These do: ${team.names.join(', ')}.`)
  const patch = member
    ? await diffOf(team.worktree(member), team.all)
    : await git(team.repo, ['diff', `HEAD...${team.all}`, '--'])
  // A pipe gets the patch as it is, so that `git apply` takes it.
  if (patch) print(process.stdout.isTTY ? printable(patch) : patch)
  else note(member ? `${member} has nothing that has not landed.` : `Your branch has all of ${team.all}.`)
  if (!member) await noteUnlanded(team)
}

export async function merge(): Promise<number> {
  refuseMembers('merge')
  const team = await openRepo()
  const { repo, all } = team
  const isMerging = (): Promise<boolean> =>
    git(repo, ['rev-parse', '-q', '--verify', 'MERGE_HEAD']).then(Boolean, () => false)
  if ((await git(repo, ['status', '--porcelain', '-uno'])) || (await isMerging())) {
    note(
      'Your checkout has uncommitted changes, so nothing was merged. Commit or stash them, and run `swarm merge` again.',
    )
    return 1
  }
  try {
    print(printable(await git(repo, ['merge', '--no-edit', all])))
  } catch (error) {
    if (await isMerging()) await git(repo, ['merge', '--abort'])
    note(
      `${(error as Error).message}\nNothing was merged, and your checkout is as it was. To resolve it yourself: git merge ${all}`,
    )
    return 1
  }
  await noteUnlanded(team)
  return 0
}
