import { printable, SwarmError, type VerbContext } from '../../../core/index.js'
import { ALL } from '../../../lib/worktree-places.js'
import { treeOf } from '../applied.js'
import { noteBranch } from '../holdings.js'
import { withoutUndone } from '../taken.js'
import { isMerging } from '../tree.js'
import { commitInCheckout, commitSteps, requireIdentity } from './commit-steps.js'
import { untrackedInTheWay } from './in-the-way.js'
import { onNewBranch, requireFreeName } from './new-branch.js'
import { conflictsOf, noteEdited, offerOf, pickAdvice, type Offer } from './offer.js'
import { openRepo, type Repo } from './repo.js'
import { perTaskSteps, squashSteps, type Step } from './steps.js'
import { note } from './terminal.js'
import { noteUnlanded } from './unlanded.js'
import { AS_IT_WAS, mergeOrRestore, type Merged } from './whole-merge.js'

interface Args {
  squash?: boolean
  'per-task'?: boolean
  branch?: string
  message?: string
}

export async function merge(args: Args, context: VerbContext): Promise<number> {
  context.requireUser()
  checkFlags(args)
  const repo = await openRepo(context.team())
  const { user } = repo
  const { branch } = args
  const isTidy = args.squash || args['per-task']
  if (branch !== undefined) await requireFreeName(repo.git, branch)
  else if ((await user('status', '--porcelain', '-uno')) || (await isMerging(user)))
    return refuse(
      'Your checkout has uncommitted changes, so nothing was merged. Commit or stash them, and run `swarm merge` again. Or leave them, and add `--branch NAME`.',
    )
  const offer = await offerOf(repo)
  if (offer.conflicts.length > 0) return refuse(`${conflictsOf(offer)}\n${AS_IT_WAS} ${pickAdvice(offer)}`)
  if (offer.stackedOn && branch === undefined)
    return refuse(
      `The new work builds on the branch ${offer.stackedOn}, which yours lacks.\n${AS_IT_WAS} Merge that branch first, or switch to it, or add \`--branch NAME\`.`,
    )
  const outcome: Outcome =
    isTidy || branch !== undefined ? await takeAsAsked(repo, offer, args) : await mergePlainly(repo, offer)
  if (outcome.isMerged) context.print(printable(outcome.text))
  else note(outcome.text)
  if (outcome.isMerged || outcome.isNothing) {
    noteEdited(offer)
    await noteUnlanded(repo)
  }
  return outcome.isMerged ? 0 : 1
}

type Outcome = Merged & { isNothing?: boolean }

function checkFlags({ squash, 'per-task': perTask, message }: Args): void {
  if (squash && perTask) throw new SwarmError('USAGE', 'Give --squash or --per-task, not both.')
  if (message !== undefined && !squash) throw new SwarmError('USAGE', '-m is the message of one commit. Add --squash.')
  if (message?.trim() === '') throw new SwarmError('USAGE', '-m is empty. Give it a text, or leave it out.')
}

async function mergePlainly(repo: Repo, offer: Offer): Promise<Outcome> {
  return (await blocked(repo, [offer.source])) ?? mergeOrRestore(repo.user, offer.source, flagsFor(repo, offer))
}

/** Git's own message would name the copies by an id. */
const flagsFor = ({ places }: Repo, { copied }: Offer): string[] =>
  copied ? ['-m', `Merge the landed work of ${places.branch(ALL)}`] : []

async function takeAsAsked(repo: Repo, offer: Offer, args: Args): Promise<Outcome> {
  const { git, user, places } = repo
  const { branch } = args
  let steps: Step[] | undefined
  const isEmpty = offer.open !== undefined && withoutUndone(offer.open).length === 0
  if (!isEmpty && args.squash) steps = await squashSteps(repo, offer, args.message)
  if (!isEmpty && args['per-task']) steps = await perTaskSteps(repo, offer)
  if (isEmpty || (steps && (await treeOf(git, steps.at(-1)?.commit ?? offer.head)) === (await treeOf(git, offer.head))))
    return {
      isMerged: false,
      isNothing: true,
      text: `There is nothing to merge: you have all the work on ${places.branch(ALL)}. For more, give the team a goal with \`swarm up\`.`,
    }
  if (steps) await requireIdentity(user)

  let outcome: Outcome
  if (branch === undefined)
    outcome =
      (await blocked(
        repo,
        (steps ?? []).map(({ commit }) => commit),
      )) ?? (await commitInCheckout(repo, offer.head, steps ?? []))
  else
    outcome = await onNewBranch(repo, branch, offer.head, async (there, signal) => {
      if (steps) return commitSteps(there, steps, signal)
      const { exitCode, stdout, stderr } = await there.user.run(
        'merge',
        '--no-edit',
        ...flagsFor(repo, offer),
        offer.source,
      )
      if (exitCode !== 0) throw new SwarmError('GIT', `${stdout}${stderr}`.trim() || '`git merge` was stopped.')
    })
  if (!outcome.isMerged) return outcome

  if (branch !== undefined) await noteBranch(git, places, branch)
  const end = branch === undefined ? 'HEAD' : `refs/heads/${branch}`
  const log = await git('log', '--first-parent', '--reverse', '--format=%h %s', `${offer.head}..${end}`, '--')
  const start = offer.stackedOn ? `, on top of ${offer.stackedOn}, which this work builds on` : ''
  const where = branch === undefined ? 'Committed:' : `Made the branch ${branch}${start}. Your checkout is as it was.`
  return { isMerged: true, text: [where, log, outcome.text].filter(Boolean).join('\n') }
}

async function blocked({ user, places }: Repo, sources: string[]): Promise<Outcome | undefined> {
  const atRisk = new Set<string>()
  for (const source of sources) for (const path of await untrackedInTheWay(user, source)) atRisk.add(path)
  if (atRisk.size === 0) return undefined
  const list = [...atRisk].map((path) => `- ${path}\n`).join('')
  return {
    isMerged: false,
    text: `${places.branch(ALL)} would overwrite these, which git does not track in your checkout:\n${list}Nothing was merged. Move them away, and run \`swarm merge\` again.`,
  }
}

function refuse(reason: string): number {
  note(reason)
  return 1
}
