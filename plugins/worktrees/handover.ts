import { LEAD, messageOf, SwarmError, USER, type MemberSpec, type Swarm } from '../../core/index.js'
import { checkNote } from '../../lib/must-pass.js'
import { tasksService } from '../../lib/services/tasks.js'
import type { Work } from './attempt.js'
import { listLanded } from './briefing.js'
import type { Gate } from './gate.js'
import { watchIgnored } from './ignored.js'
import type { Landing } from './landing.js'
import { subjectOf } from './message.js'
import { ALL, type Places } from '../../lib/worktree-places.js'
import { oweUnlanded } from './unlanded.js'

const NAME = 'worktrees'

/** The turn or the host ended while a person was being asked. That is no failure of the work. */
const isCutOff = (error: unknown): boolean => error instanceof SwarmError && error.code === 'UNJUDGED'

/** When work lands and is brought in: at tasks, turns and mail. */
export function tapHandovers(swarm: Swarm, landing: Landing, gate: Gate, places: Places): void {
  const failures = new Map<string, number>()
  /** The task that the lead took from a member, which may write more for it before it reads its mail. */
  const taken = new Map<string, string>()
  /** What a member landed with no task, until its next mail or report has said so. */
  const unreported = new Map<string, string>()
  const all = places.branch(ALL)
  const ignored = watchIgnored(swarm, (name) => landing.git(name), places.worktree)
  // A member that has had its tries, or holds a task, gains nothing from another turn's end.
  const mayLand = (name: string): boolean => !failures.has(name) && !swarm.use(tasksService)?.isBusy(name)
  const turns = oweUnlanded(swarm, landing, ignored, mayLand)

  /** A failure goes back to its author, and the second in a row to the lead too. Lists what landed. */
  async function land(name: string, work: Work): Promise<string> {
    try {
      const noteLeftOut = await swarm.hold(ignored.refuse(name, swarm.use(tasksService)?.hasVerify(work.task) ?? false))
      const files = await swarm.hold(landing.land(name, work))
      await noteLeftOut()
      failures.delete(name)
      if (files.length > 0)
        swarm.emit({ type: 'notice', level: 'info', member: name, text: `Landed on ${all}: ${work.subject}` })
      return listLanded(files)
    } catch (error) {
      if (isCutOff(error)) throw error
      failures.set(name, (failures.get(name) ?? 0) + 1)
      if (failures.get(name) === 2 && name !== LEAD)
        await swarm.send({
          to: LEAD,
          text: `The work of ${name} has twice failed to land. It is in ${places.worktree(name)}.\n${messageOf(error)}`,
        })
      throw error
    }
  }

  /** Lands the changes of a member that holds no task. Says why it could not, and whether the author has had its chance. */
  async function landLoose(
    { name, worktreePath }: MemberSpec,
    account: string,
  ): Promise<{ why: string; isFinal: boolean } | undefined> {
    const tasks = swarm.use(tasksService)
    if (!worktreePath || tasks?.isBusy(name)) return undefined
    if (taken.has(name)) return void (await landing.keep(name, `task-${taken.get(name)}`))
    const checks = tasks?.listCheck ? [tasks.listCheck] : []
    return land(name, { subject: `Changes by ${name}`, account, checks, verify: async () => tasks?.verify(name) }).then(
      (files) => void (files && unreported.set(name, `[Landed on ${all}: ${files}\n${checkNote(checks)}]`)),
      (error: unknown) => {
        if (isCutOff(error)) throw error
        return {
          why: messageOf(error),
          isFinal: (failures.get(name) ?? 0) > 1 || gate.refusalOf(name) === 'unanswered',
        }
      },
    )
  }
  const notLanded = (text: string, name: string): string =>
    `${text}\n[The changes of ${name} have not landed. They are in ${places.worktree(name)}.]`

  function withLanded<Mail extends { text: string }>(mail: Mail, name: string): Mail {
    const note = unreported.get(name)
    unreported.delete(name)
    return note ? { ...mail, text: `${mail.text}\n${note}` } : mail
  }

  const update = (member: MemberSpec): Promise<string | undefined> =>
    landing.update(member).then(
      () => undefined,
      (error: Error & { code?: string }) => (error.code === 'CONFLICT' ? error.message : Promise.reject(error)),
    )

  swarm.hooks.onTurnStart.tap(NAME, async (member) => {
    // A turn that was cut short explains nothing, and the next may be about something else.
    landing.records.explain(member.name, undefined)
    if (member.worktreePath) turns.open(member.name)
    const conflict = member.worktreePath && (await update(member))
    if (conflict) await swarm.send({ to: member.name, text: conflict, delivery: 'silent' })
  })
  swarm.hooks.onMessage.tap(NAME, async (message) => {
    if (message.from === USER) return undefined
    // Such mail takes the place of the turn's report.
    if (message.to === LEAD && !swarm.use(tasksService)?.isBusy(message.from))
      landing.records.explain(message.from, message.text)
    const failure = await landLoose(swarm.members.get(message.from).spec, message.text)
    if (failure && !failure.isFinal)
      throw new Error(`The mail was not sent, since your changes could not land. ${failure.why}`)
    return failure ? { ...message, text: notLanded(message.text, message.from) } : withLanded(message, message.from)
  })
  swarm.hooks.onTurnEnd.tap(NAME, async (end, member) => {
    if (member.node && member.worktreePath) await landing.save(member.name)
    const isBusy = swarm.use(tasksService)?.isBusy(member.name)
    landing.records.explain(member.name, end.text)
    const failure = await landLoose(member, end.text)
    taken.delete(member.name)
    if (!failure && !isBusy) turns.close(member.name)
    if (!failure) return end.report && { ...end, report: withLanded(end.report, member.name) }
    if (failure.isFinal)
      return { ...end, report: end.report && { ...end.report, text: notLanded(end.report.text, member.name) } }
    await swarm.send({
      to: member.name,
      text: `Your changes could not land, so your report was held back. Mend this, and report again. ${failure.why}`,
    })
    return { ...end, report: undefined }
  })

  swarm.hooks.onStart.tap(NAME, () =>
    swarm.use(tasksService)?.setWorkspaces({
      async onClaim(member) {
        const id = taken.get(member.name)
        if (taken.delete(member.name)) await landing.keep(member.name, `task-${id}`)
        return member.worktreePath ? update(member) : undefined
      },
      async onComplete({ id, subject, account, checks }, owner, verify) {
        if (!owner.worktreePath) return void (await verify())
        const files = await land(owner.name, { subject: subjectOf({ id, subject }), task: id, account, checks, verify })
        return files ? `Your work has landed on ${all}: ${files}` : 'Nothing landed, since no file had changed.'
      },
      async onRelease({ id }, owner, how) {
        if (how === 'taken') taken.set(owner, id)
        const branch = await landing.keep(owner, how === 'gone' ? undefined : `task-${id}`)
        return branch && `The partial work of ${owner} is on the branch ${branch}.`
      },
    }),
  )
}
