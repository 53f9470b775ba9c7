import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { messageOf, SwarmError, type Decision, type Swarm } from '../../core/index.js'
import { containment } from '../../lib/services/containment.js'
import { watchApproved, type Approved } from './approved.js'
import type { Git } from './git.js'
import { memberSet, type MemberSet } from './member-set.js'
import { diffOf } from './tree-diff.js'

const NAME = 'worktrees'
export const TOPIC = 'landing'
const MAX_LISTED = 20

/** A person has been asked. `answer` rejects unless they approve. */
export interface Asked {
  answer: Promise<void>
}

/** Puts to the policy what commands that ran unasked have changed, before it lands. */
export class Gate {
  readonly #swarm: Swarm
  readonly #approved: Approved
  /** Their worktrees may hold what commands changed unasked, whatever the config says now. */
  readonly #gated: MemberSet
  /** The members whose last landing was refused: for want of a person, or on its merits. */
  readonly #refused = new Map<string, 'unanswered' | 'denied'>()

  constructor(swarm: Swarm) {
    this.#swarm = swarm
    this.#approved = watchApproved(swarm, (name) => this.covers(name))
    this.#gated = memberSet(swarm, 'worktrees-gated')
    swarm.hooks.onTurnStart.tap(NAME, ({ name, worktreePath }) => {
      if (worktreePath && this.#runsUnasked(name)) this.#gated.add(name)
    })
    swarm.hooks.onAsk.tap(NAME, (question, { topic, input }) =>
      topic === TOPIC ? { ...question, detail: String(input.diff) } : undefined,
    )
    // Last, so that it sees the member's task too. No reminder can help such a member.
    swarm.hooks.onQuiet.tap({ name: NAME, order: 'post' }, (quiet) => ({
      ...quiet,
      owed: quiet.owed.map((owed) =>
        this.refusalOf(owed.member) === 'unanswered' ? { ...owed, reminder: undefined, needsApproval: true } : owed,
      ),
    }))
  }

  #runsUnasked(name: string): boolean {
    return this.#swarm.use(containment)?.autoAllows({ name }) ?? false
  }

  covers(name: string): boolean {
    return this.#runsUnasked(name) || this.#gated.has(name)
  }

  refusalOf(name: string): 'unanswered' | 'denied' | undefined {
    return this.#refused.get(name)
  }

  /** A new try at landing begins. */
  retry(name: string): void {
    this.#refused.delete(name)
  }

  landed(name: string): void {
    this.#approved.clear(name)
    if (!this.#runsUnasked(name)) this.#gated.delete(name)
  }

  /** Throws if `head` may not land on `tip`. It does not wait for a person: it gives the question, if there is one. */
  async judge(name: string, git: Git, tip: string, head: string, message: string): Promise<Asked | undefined> {
    if (!this.covers(name)) return undefined
    const files = await this.#approved.others(name, git, tip, head)
    if (files.length === 0) return undefined
    const { approvals, members } = this.#swarm
    const { diff: shown, omitted } = await diffOf(git, tip, head, files)
    const diff = omitted.length > 0 ? `Too large to show: ${listed(omitted)}\n${shown}` : shown
    // The same change has the same id, so its request keeps its own across a restart.
    const content = omitted.length > 0 ? await git('rev-parse', `${head}^{tree}`) : diff
    const toolUseId = `landing-${createHash('sha256').update(`${name}\0${content}`).digest('hex').slice(0, 24)}`
    const folder = members.get(name).spec.worktreePath ?? git.folder

    let stopWatching = (): void => {}
    const isQueued = new Promise<true>((resolve) => {
      stopWatching = approvals.watch((request) => request.toolUseId === toolUseId && resolve(true))
    })
    const answer = approvals
      .permit(name, {
        kind: 'permission',
        topic: TOPIC,
        toolName: 'Land',
        toolUseId,
        description: `Land what commands changed: ${listed(files)}`,
        input: { message, diff, ...(omitted.length > 0 && { omitted }) },
        access: 'edit',
        paths: files.map((file) => join(folder, file)),
      })
      .then(
        (decision) => {
          if (decision.behavior !== 'allow') throw this.#refuse(name, decision, files, tip)
          if (decision.asked) this.#approved.addLanding(name, tip, head)
        },
        (error: unknown) => Promise.reject(new SwarmError('UNJUDGED', messageOf(error))),
      )
    return (await Promise.race([isQueued, answer]).finally(stopWatching)) ? { answer } : undefined
  }

  #refuse(name: string, { decidedBy, reason = '', asked }: Decision, files: string[], tip: string): SwarmError {
    const isUnanswered = asked && ['--approvals deny', 'approvalTimeout'].includes(decidedBy)
    this.#refused.set(name, isUnanswered ? 'unanswered' : 'denied')
    const next = isUnanswered
      ? 'Nothing is lost: the work stays in your worktree until a person approves it. If it needs these changes, leave them and any task as they are, say so, and end your turn.'
      : `Undo the changes that are not allowed, and try again: delete a new file, and restore another with \`git show ${tip.slice(0, 12)}:PATH > PATH\`. If the work needs them, say so to the lead. Do not make them another way.`
    return new SwarmError(
      'DENIED',
      `Nothing landed. What your commands changed (${listed(files)}) is not allowed (${decidedBy}). ${reason}\n${next}`,
    )
  }
}

const listed = (files: string[]): string =>
  files.slice(0, MAX_LISTED).join(', ') + (files.length > MAX_LISTED ? ` and ${files.length - MAX_LISTED} more` : '')
