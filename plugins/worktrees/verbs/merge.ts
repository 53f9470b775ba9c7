import { printable, type VerbContext } from '../../../core/index.js'
import { ALL } from '../../../lib/worktree-places.js'
import { isMerging } from '../tree.js'
import { untrackedInTheWay } from './in-the-way.js'
import { conflictsOf, noteEdited, offerOf, pickAdvice } from './offer.js'
import { openRepo } from './repo.js'
import { note } from './terminal.js'
import { noteUnlanded } from './unlanded.js'
import { AS_IT_WAS, mergeOrRestore } from './whole-merge.js'

export async function merge(_args: unknown, context: VerbContext): Promise<number> {
  context.requireUser()
  const repo = await openRepo(context.team())
  const { user } = repo
  const all = repo.places.branch(ALL)
  if ((await user('status', '--porcelain', '-uno')) || (await isMerging(user)))
    return refuse(
      'Your checkout has uncommitted changes, so nothing was merged. Commit or stash them, and run `swarm merge` again.',
    )
  const offer = await offerOf(repo)
  if (offer.conflicts.length > 0) return refuse(`${conflictsOf(offer)}\n${AS_IT_WAS} ${pickAdvice(offer)}`)
  const atRisk = await untrackedInTheWay(user, offer.source)
  if (atRisk.length > 0)
    return refuse(
      `${all} would overwrite these, which git does not track in your checkout:\n${atRisk.map((path) => `- ${path}\n`).join('')}Nothing was merged. Move them away, and run \`swarm merge\` again.`,
    )
  // Git's own message would name the copies by an id.
  const flags = offer.copied ? ['-m', `Merge the landed work of ${all}`] : []
  const { isMerged, text } = await mergeOrRestore(user, offer.source, flags)
  if (!isMerged) return refuse(text)
  context.print(printable(text))
  noteEdited(offer)
  await noteUnlanded(repo)
  return 0
}

function refuse(reason: string): number {
  note(reason)
  return 1
}
