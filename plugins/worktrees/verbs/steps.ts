import { SwarmError } from '../../../core/index.js'
import { storedLandings } from '../../../lib/landings.js'
import { merged, treeOf } from '../applied.js'
import type { Git } from '../git.js'
import { entriesOf } from '../staging.js'
import { withoutUndone, type Landing } from '../taken.js'
import { commitMessage, piecesOf, squashMessage, type Piece } from './commit-messages.js'
import type { Offer } from './offer.js'
import type { Repo } from './repo.js'
import { AS_IT_WAS } from './whole-merge.js'

// Works out the user's commits in advance. Only objects are made, so a conflict is found before anything changes.

/** One commit to make. `commit` is a draft of it, on the draft before, or on the user's last commit. */
export interface Step {
  commit: string
  message: string
}

export async function squashSteps(repo: Repo, offer: Offer, given: string | undefined): Promise<Step[]> {
  const commit = await draft(repo.git, await resultOf(repo.git, offer), offer.head)
  const { kept, dropped } = await contentsOf(repo, offer)
  return [{ commit, message: squashMessage(byTask(kept), dropped, { given, goal: repo.team.status().goal }) }]
}

/** A task's landings become one commit, and undone work none, as far as that gives the same result. */
export async function perTaskSteps(repo: Repo, offer: Offer): Promise<Step[]> {
  const result = await resultOf(repo.git, offer)
  const { all, kept, dropped } = await contentsOf(repo, offer)
  const plans: [Piece[][], Piece[]][] = [
    [byTask(kept), dropped],
    [byTask(kept, true), dropped],
    [byTask(all, true), []],
  ]
  for (const [groups, left] of plans) {
    const steps = await stepsOf(repo.git, offer.head, groups, left)
    if (steps && (await treeOf(repo.git, steps.at(-1)?.commit ?? offer.head)) === result) return steps
  }
  throw new SwarmError(
    'CONFLICT',
    `The tasks conflict with your branch one by one, though not as a whole.\n${AS_IT_WAS} Run \`swarm merge --squash\`.`,
  )
}

/** Absent if a landing conflicts. A group that changes nothing gets no commit, and the last one names its landings. */
async function stepsOf(git: Git, head: string, groups: Piece[][], dropped: Piece[]): Promise<Step[] | undefined> {
  const made: { commit: string; group: Piece[] }[] = []
  const unseen = [...dropped]
  for (const group of groups) {
    const before = made.at(-1)?.commit ?? head
    let commit = before
    for (const { landing } of group) {
      const { tree } = await merged(git, landing.parent, landing.id, commit)
      if (!tree) return undefined
      commit = await draft(git, tree, before)
    }
    if ((await treeOf(git, commit)) === (await treeOf(git, before))) unseen.push(...group)
    else made.push({ commit, group })
  }
  return made.map(({ commit, group }, index) => ({
    commit,
    message: commitMessage(group, index === made.length - 1 ? unseen : []),
  }))
}

const draft = (git: Git, tree: string, parent: string): Promise<string> =>
  git('commit-tree', tree, '-p', parent, '-m', 'Draft')

/** The tree that a plain merge would give. */
async function resultOf(git: Git, { head, source }: Offer): Promise<string> {
  const how = ['--write-tree', '--name-only', '--no-messages', '-z']
  const { exitCode, stdout, stderr } = await git.run('merge-tree', ...how, head, source)
  const [tree, ...files] = entriesOf(stdout)
  if (!tree) throw new SwarmError('OLD_GIT', `\`git merge-tree\` failed. It needs git 2.38. ${stderr}`)
  if (exitCode === 0) return tree
  throw new SwarmError(
    'CONFLICT',
    `The landed work conflicts with your branch, in:\n${files.map((file) => `- ${file}\n`).join('')}${AS_IT_WAS} To resolve it yourself: git merge --squash ${source}`,
  )
}

async function contentsOf(
  { git, team }: Repo,
  { open = [] }: Offer,
): Promise<Record<'all' | 'kept' | 'dropped', Piece[]>> {
  const all = await piecesOf(git, open, storedLandings(team))
  const live = new Set<Landing>(withoutUndone(open))
  return {
    all,
    kept: all.filter(({ landing }) => live.has(landing)),
    dropped: all.filter(({ landing }) => !live.has(landing)),
  }
}

/** Ids start again after `--fresh`, so the subject must match too. With `inOrder`, only neighbours are joined. */
function byTask(pieces: Piece[], inOrder = false): Piece[][] {
  const groups: Piece[][] = []
  for (const piece of pieces) {
    const { task, title } = piece
    const candidates = task === undefined ? [] : groups.slice(inOrder ? -1 : 0)
    const group = candidates.find(([first]) => first?.task === task && first?.title === title)
    if (group) group.push(piece)
    else groups.push([piece])
  }
  return groups
}
