import fs from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { StoredTeam } from '../../../../core/index.js'
import { ALL, type Places } from '../../../../lib/worktree-places.js'
import type { Git } from '../../git.js'
import { isMade } from '../../making.js'
import { entriesOf } from '../../staging.js'
import { transferIn } from '../../transfer.js'
import { isDirty, isMerging } from '../../tree.js'
import { foreground } from '../terminal.js'
import { some, word, type Reason } from './item.js'
import { gitAt, looseFiles, nestedRepos, setupTest } from './loose-files.js'
import type { Ledger } from './owed.js'

/** A checkout that the repo knows. Its folder may be gone. */
export interface Checkout {
  path: string
  head: string | undefined
  ref: string | undefined
  isLocked: boolean
}

export async function checkoutsOf(git: Git): Promise<Checkout[]> {
  return (await git('worktree', 'list', '--porcelain')).split('\n\n').map((entry) => {
    const field = (key: string): string | undefined => new RegExp(`^${key} (.*)`, 'm').exec(entry)?.[1]
    return {
      path: field('worktree') ?? '',
      head: field('HEAD'),
      ref: field('branch'),
      isLocked: /^locked/m.test(entry),
    }
  })
}

const write = z.object({ member: z.string(), path: z.string() })

/** Why the worktree of `name` must stay, if it must. */
export async function whyKeepWorktree(
  { team, places, ledger }: { team: StoredTeam; places: Places; ledger: Ledger },
  name: string,
  checkout: Checkout | undefined,
): Promise<Reason | undefined> {
  const folder = places.worktree(name)
  const inIt = (command: string): string => `git -C ${word(folder)} ${command}`
  const isThere = fs.existsSync(folder)
  if (isThere && !(checkout && isMade(fs, folder)))
    return { why: 'the repo does not know its folder as a worktree', see: `ls -A ${word(folder)}` }
  if (!checkout) return undefined
  if (checkout.isLocked) return { why: 'the worktree is locked', see: 'git worktree list --verbose' }
  if (checkout.ref && checkout.ref !== `refs/heads/${places.branch(name)}`)
    return { why: `${checkout.ref.replace('refs/heads/', '')} is checked out in it`, see: inIt('status') }
  if (!checkout.ref && checkout.head && !(await ledger.isSpare(checkout.head)))
    return { why: 'it has commits that are on no branch', see: `git log ${checkout.head.slice(0, 12)}` }
  if (!isThere) return undefined

  const git = gitAt(folder)
  const nested = await nestedRepos(git)
  if (nested[0])
    return { why: `it has work in a nested repository: ${some(nested)}`, see: `ls -A ${word(join(folder, nested[0]))}` }
  if ((await isMerging(git)) || (await hasChanges(git, name))) {
    const paths = entriesOf(await git('status', '--porcelain', '-z', '-unormal', '--no-renames'))
    const list = some(paths.map((entry) => entry.slice(3))) || 'an open merge'
    return { why: `it has changes that have not landed: ${list}`, see: inIt('status') }
  }
  const left = name === ALL ? await leftCommit(git, ledger) : undefined
  if (left) return { why: 'a commit that was made in it is on no branch', see: `git show ${left.slice(0, 12)}` }

  const own = [...team.read('worktrees-written', write)].filter(({ member }) => member === name)
  // `--fresh` and `swarm delete` remove that log along with the inboxes.
  const since = fs.statSync(join(team.paths.team, 'inboxes'), { throwIfNoEntry: false })?.birthtimeMs
  const loose = await looseFiles(git, {
    repo: places.repo ?? team.paths.root,
    written: new Set(own.map(({ path }) => path)),
    isComplete: Boolean(since && since <= fs.statSync(join(folder, '.git')).mtimeMs),
  })
  if (loose.length === 0) return undefined
  return { why: `it has files that git ignores: ${some(loose)}`, see: inIt('status --short --ignored') }
}

/** The checkout of `all` moves on with each landing, so only its reflog knows a commit that was made there. */
async function leftCommit(git: Git, ledger: Ledger): Promise<string | undefined> {
  const moves = (await git.attempt('log', '-g', '--format=%H %gs', 'HEAD', '--')) ?? ''
  for (const commit of moves.match(/^\w+(?= commit)/gm) ?? []) if (!(await ledger.isSpare(commit))) return commit
  return undefined
}

/** In the checkout of `all`, no commit records what `setup` changed. */
async function hasChanges(git: Git, name: string): Promise<boolean> {
  if (!(await isDirty({ ...transferIn(foreground, git.folder, name), git }))) return false
  if (name !== ALL) return true
  const isBySetup = await setupTest(git)
  const entries = entriesOf(await git('status', '--porcelain', '-z', '-uall', '--no-renames'))
  return entries.some((entry) => !/^[ ?]/.test(entry) || !isBySetup(join(git.folder, entry.slice(3))))
}
