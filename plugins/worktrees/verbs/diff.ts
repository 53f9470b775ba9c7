import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { printable, SwarmError, type StoredTeam, type VerbContext } from '../../../core/index.js'
import { ALL } from '../../../lib/worktree-places.js'
import { gitAsUser, type Git } from '../git.js'
import { conflictsOf, noteEdited, offerOf } from './offer.js'
import { openRepo, unlessCleaned, type Repo } from './repo.js'
import { landingOfTask } from './task-landing.js'
import { foreground, note } from './terminal.js'
import { noteHidden, noteUnlanded, unlandedBy } from './unlanded.js'

/** What `git apply` takes, whatever the user's config says of diffs. */
const AS_PATCH = [
  '--binary',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--unified=3',
  '--submodule=short',
]

/** Wide enough for whole paths. */
const AS_STAT = ['--no-color', '--stat=1000', '--stat-graph-width=30']

interface Asked {
  name?: string
  stat?: boolean
  task?: string
}

export async function diff({ name, stat = false, task }: Asked, context: VerbContext): Promise<void> {
  if (task !== undefined && name !== undefined && name !== ALL)
    throw new SwarmError('USAGE', `Give a member or --task, not both. For the task: swarm diff --task ${task}`)
  if (task !== undefined) return showTask(context.team(), task, stat)
  const repo = await openRepo(context.team()).catch(unlessCleaned)
  if (!repo) return
  if (name === undefined || name === ALL) return showLanded(repo, stat)
  const member = repo.names.find((known) => known.toLowerCase() === name.toLowerCase())
  if (!member) {
    const others = repo.names.length > 0 ? `These do: ${repo.names.join(', ')}.` : 'No member has one now.'
    throw new SwarmError('UNKNOWN_MEMBER', `"${name}" has no worktree. ${others}`)
  }
  const trees = await unlandedBy(repo, member)
  const hasHidden = await noteHidden(repo, member)
  if (trees) await show(repo.user, trees, stat)
  else if (!hasHidden) note(`${member} has nothing that has not landed.`)
}

async function showTask(team: StoredTeam, task: string, stat: boolean): Promise<void> {
  const { folder, commit, subject, member, isUndone } = await landingOfTask(team, task)
  note(`${subject} (${member})${isUndone ? '. It has been undone.' : ''}`)
  await show(gitAsUser(foreground, folder), [`${commit}^`, commit], stat)
}

async function showLanded(repo: Repo, stat: boolean): Promise<void> {
  const offer = await offerOf(repo)
  const hasShown = await show(repo.user, [`${offer.head}...${offer.source}`], stat)
  if (offer.conflicts.length > 0) note(`The diff is not complete. ${conflictsOf(offer)}`)
  else if (!hasShown)
    note(`${offer.branched.length > 0 ? 'You have' : 'Your branch has'} all of ${repo.places.branch(ALL)}.`)
  noteEdited(offer)
  await noteUnlanded(repo)
}

/** Says whether there was anything to show. A file may be in any encoding, so a pipe gets the very bytes, by way of a file. */
async function show(user: Git, sides: string[], stat: boolean): Promise<boolean> {
  const { isTTY } = process.stdout
  const scratch = fs.mkdtempSync(join(tmpdir(), 'swarm-diff-'))
  try {
    const file = join(scratch, 'patch')
    await user('diff', `--output=${file}`, ...(stat ? AS_STAT : isTTY ? ['--no-color'] : AS_PATCH), ...sides, '--')
    const patch = fs.readFileSync(file)
    process.stdout.write(isTTY ? printable(patch.toString()) : patch)
    return patch.length > 0
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}
