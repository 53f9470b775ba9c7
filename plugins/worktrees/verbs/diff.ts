import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { printable, SwarmError, type VerbContext } from '../../../core/index.js'
import { ALL } from '../../../lib/worktree-places.js'
import { conflictsOf, noteEdited, offerOf } from './offer.js'
import { openRepo, unlessCleaned, type Repo } from './repo.js'
import { note } from './terminal.js'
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

export async function diff({ name }: { name?: string }, context: VerbContext): Promise<void> {
  const repo = await openRepo(context.team()).catch(unlessCleaned)
  if (!repo) return
  if (name === undefined || name === ALL) return showLanded(repo)
  const member = repo.names.find((known) => known.toLowerCase() === name.toLowerCase())
  if (!member) {
    const others = repo.names.length > 0 ? `These do: ${repo.names.join(', ')}.` : 'No member has one now.'
    throw new SwarmError('UNKNOWN_MEMBER', `"${name}" has no worktree. ${others}`)
  }
  const trees = await unlandedBy(repo, member)
  const hasHidden = await noteHidden(repo, member)
  if (trees) await show(repo, trees)
  else if (!hasHidden) note(`${member} has nothing that has not landed.`)
}

async function showLanded(repo: Repo): Promise<void> {
  const offer = await offerOf(repo)
  const hasShown = await show(repo, [`HEAD...${offer.source}`])
  if (offer.conflicts.length > 0) note(`The diff is not complete. ${conflictsOf(offer)}`)
  else if (!hasShown) note(`Your branch has all of ${repo.places.branch(ALL)}.`)
  noteEdited(offer)
  await noteUnlanded(repo)
}

/** Says whether there was anything to show. A file may be in any encoding, so a pipe gets the very bytes, by way of a file. */
async function show({ user }: Repo, sides: string[]): Promise<boolean> {
  const { isTTY } = process.stdout
  const scratch = fs.mkdtempSync(join(tmpdir(), 'swarm-diff-'))
  try {
    const file = join(scratch, 'patch')
    await user('diff', `--output=${file}`, ...(isTTY ? ['--no-color'] : AS_PATCH), ...sides, '--')
    const patch = fs.readFileSync(file)
    process.stdout.write(isTTY ? printable(patch.toString()) : patch)
    return patch.length > 0
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}
