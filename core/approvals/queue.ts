import { HOST, LEAD, nameKey } from '../shapes/names.js'
import { parseOptions } from '../options.js'
import { messageOf, SwarmError } from '../errors.js'
import { collectAnswers } from '../plugin/hooks.js'
import { deepFreeze } from '../plugin/plain-data.js'
import { answer as answerSchema, type Answer, type AnswerOutcome, type PermissionRequest } from '../shapes/request.js'
import { abortable, oneAtATime } from '../waiting.js'
import { showsTheSame, withAnswer } from './held.js'
import type { QueueHost, Requester, WhileWaiting } from './host.js'
import { audit, auditAnswer } from './audit.js'
import { decide } from './permissions.js'
import { dropPending, readPending, readResolved, saveRequest } from './request-files.js'

interface AskOptions {
  /** The mail that asks the lead, for a request that the lead may answer. */
  toLead?: string
  /** A plugin's own question. The policy did not bring it here, so no change of policy settles it. */
  isQuestion?: boolean
}

interface Waiting {
  request: PermissionRequest
  member: Requester
  isQuestion: boolean
  inOrder: ReturnType<typeof oneAtATime>
  resolve(answer: Answer): void
}

const NOBODY_TO_ASK =
  'This needs the approval of a person, and none can be asked. Do not try to get around it. Go on without it if you can, and say what was refused.'

/** The one queue of requests. Only an answer given to this object counts: files and mail are its record. */
export class Queue<Member extends Requester> {
  readonly #host: QueueHost<Member>
  readonly #whileWaiting: WhileWaiting<Member>
  readonly #waiting = new Map<string, Waiting>()
  /** Requests whose member was cut off. If it asks for the same call again, the request keeps its id. */
  readonly #parked = new Map<string, PermissionRequest>()

  constructor(host: QueueHost<Member>, whileWaiting: WhileWaiting<Member>) {
    this.#host = host
    this.#whileWaiting = whileWaiting
  }

  recover(): void {
    const { disk, paths, members } = this.#host
    for (const request of readPending(disk.fs, paths)) {
      const member = members.get(nameKey(request.workerName))
      const call = member?.openCalls.get(request.toolUseId)
      // A plugin's request may belong to no call, but to the turn.
      const isOpen = call ? !call.began : request.topic !== undefined && member?.progress.turn !== undefined
      if (isOpen && !readResolved(disk.fs, paths, request.id)) this.#parked.set(request.id, request)
      else dropPending(disk, paths, request.id)
    }
  }

  pending(): PermissionRequest[] {
    return [...this.#waiting.values()].map(({ request }) => request)
  }

  /** Queues a request, and waits for its answer. */
  async ask(
    member: Member,
    draft: PermissionRequest,
    signal: AbortSignal,
    { toLead, isQuestion = false }: AskOptions = {},
  ): Promise<Answer> {
    signal.throwIfAborted()
    const host = this.#host
    const earlier = this.#askedBefore(draft)
    const request = deepFreeze({
      ...draft,
      ...(earlier && { id: earlier.id, createdAt: earlier.createdAt }),
      ...(earlier?.answers && { answers: earlier.answers, needs: earlier.needs }),
      ...(toLead && { forLead: true }),
    })
    if (this.#waiting.has(request.id))
      throw new SwarmError('BAD_INPUT', `Request ${request.id} is already pending. Leave \`id\` out to get a new one.`)
    this.#parked.delete(request.id)
    if (!toLead && (host.options.approvals === 'deny' || member.spec.approvals === 'deny'))
      return this.#refuse(member, request)

    saveRequest(host.disk, host.paths, request)
    const answered = new Promise<Answer>((resolve) =>
      this.#waiting.set(request.id, { request, member, isQuestion, resolve, inOrder: oneAtATime() }),
    )
    const limit = host.config.approvalTimeout
    const expiry = { approved: false, by: 'approvalTimeout', reason: `Nobody answered within ${limit} ms.` }
    const timer = limit && setTimeout(() => host.guard(() => this.#settle(request.id, expiry)), limit)
    try {
      if (!earlier) this.#mail(request, 'request', toLead ?? request.description, toLead ? 'wake' : 'record')
      const waited = this.#whileWaiting(member, toLead ? 'lead' : 'person', abortable(answered, signal))
      host.emit({ type: 'approval', request })
      return await waited
    } finally {
      clearTimeout(timer)
      const unanswered = this.#waiting.get(request.id)?.request
      if (unanswered) {
        this.#waiting.delete(request.id)
        this.#parked.set(request.id, unanswered)
        if (request.kind === 'sandbox_permission') this.#withdraw(unanswered)
      }
    }
  }

  /** An answer names an id, so a call that now shows something else must not keep its old one, nor its answers. */
  #askedBefore(draft: PermissionRequest): PermissionRequest | undefined {
    const { workerId, toolUseId, kind, detail = '' } = draft
    const earlier = [...this.#parked.values()].find((old) => old.workerId === workerId && old.toolUseId === toolUseId)
    const { redact } = this.#host.disk
    if (!earlier) return undefined
    const stands = earlier.answers
      ? showsTheSame(earlier, draft, redact)
      : kind !== 'permission' || redact(JSON.stringify(earlier.detail ?? '')) === redact(JSON.stringify(detail))
    if (stands) return earlier
    // An id that a plugin chose is about to be pending again, so it can't be closed.
    if (earlier.id !== draft.id) this.#withdraw(earlier, OUTDATED)
    return undefined
  }

  #refuse(member: Member, request: PermissionRequest): Answer {
    const host = this.#host
    const { toolName, description, reason, rules = [] } = request
    const by = member.spec.approvals === 'deny' ? 'unattended member' : '--approvals deny'
    const answer = { approved: false, by, reason: reason ? `${reason}\n${NOBODY_TO_ASK}` : NOBODY_TO_ASK }
    dropPending(host.disk, host.paths, request.id)
    if (member.spec.approvals === 'ask')
      host.denied.append({ member: member.spec.name, toolName, description, reason, rules })
    audit(host, request, { behavior: 'deny', decidedBy: by, reason }, true)
    return answer
  }

  async answer(id: string, given: Answer, via: string): Promise<AnswerOutcome> {
    const answer = deepFreeze({ ...parseOptions('an answer', answerSchema, given), via })
    const { request, inOrder, isQuestion } = this.#find(id)
    const isLeadReviewing = request.forLead && answer.by === LEAD
    if (
      !isLeadReviewing &&
      [...this.#host.members.values()].some(
        ({ spec }) => spec.agentId === answer.by || (spec.isLead && answer.by === LEAD),
      )
    ) {
      throw new SwarmError('NOT_A_PERSON', `Only a person can answer request ${id}.`)
    }
    if (!answer.always && (answer.rules || answer.forMs))
      throw new SwarmError('BAD_INPUT', 'An answer with `rules` or `forMs` needs `always: true`.')
    if (answer.rules && (request.askedBy || isQuestion || request.kind === 'plan_approval'))
      throw new SwarmError('NO_RULE', `No rule would settle request ${id}. Approve it once, or reject it.`)
    if (answer.always && !(answer.approved && (answer.rules ?? request.rules)?.length)) {
      throw new SwarmError('NO_RULE', `"Always" is not offered for request ${id}. Approve it once, or reject it.`)
    }
    return inOrder(async () => {
      const holds = await collectAnswers(this.#host.hooks.onApprovalAnswer, answer, this.#find(id).request).catch(
        (error: unknown) => {
          auditAnswer(this.#host, request, answer, 'refused', messageOf(error))
          throw error
        },
      )
      const waiting = this.#find(id)
      if (holds.length > 0)
        return this.#hold(waiting, answer, holds.map((held) => `${held.plugin}: ${held.answer.pending}`).join(' '))
      if (!isLeadReviewing) personal.add(answer)
      this.#settle(id, answer)
      return { status: answer.approved ? 'approved' : 'rejected' }
    })
  }

  /** It has an event of its own, since a UI that answers each `approval` would otherwise answer for ever. */
  #hold(waiting: Waiting, answer: Answer, needs: string): AnswerOutcome {
    const host = this.#host
    const request = deepFreeze(withAnswer(waiting.request, answer, needs))
    auditAnswer(host, request, answer, 'held', needs)
    saveRequest(host.disk, host.paths, request)
    waiting.request = request
    host.emit({ type: 'answer_held', request })
    return { status: 'pending', reason: needs }
  }

  #find(id: string): Waiting {
    const waiting = this.#waiting.get(id)
    if (waiting) return waiting
    const done = readResolved(this.#host.disk.fs, this.#host.paths, id)
    if (done)
      throw new SwarmError('ALREADY_ANSWERED', `Request ${id} was already ${done.status} by ${done.answer?.by}.`)
    throw new SwarmError('UNKNOWN_REQUEST', `No request ${id} is pending. \`swarm approvals\` lists those that are.`)
  }

  #settle(id: string, answer: Answer): void {
    const waiting = this.#waiting.get(id)
    if (!waiting) return
    this.#close(waiting.request, answer)
    this.#waiting.delete(id)
    waiting.resolve(answer)
    if (answer.always) void this.reconsider()
  }

  #close({ needs: _, ...request }: PermissionRequest, answer: Answer): void {
    const host = this.#host
    const resolved: PermissionRequest = { ...request, status: answer.approved ? 'approved' : 'rejected', answer }
    audit(
      host,
      resolved,
      { behavior: answer.approved ? 'allow' : 'deny', decidedBy: answer.by, reason: answer.reason ?? request.reason },
      true,
    )
    saveRequest(host.disk, host.paths, resolved)
    if (host.members.has(nameKey(request.workerName)))
      this.#mail(resolved, 'response', `${resolved.status} by ${answer.by}`, 'record')
    host.emit({ type: 'approval', request: resolved })
  }

  #mail(
    { id, kind, workerName, toolName, toolUseId, answer }: PermissionRequest,
    part: 'request' | 'response',
    text: string,
    delivery: 'wake' | 'record',
  ): void {
    const [from, to] = part === 'request' ? [workerName, LEAD] : [LEAD, workerName]
    this.#host.post.deliver({
      type: `${kind}_${part}`,
      from,
      to,
      text,
      delivery,
      data: { requestId: id, toolName, toolUseId, ...answer },
    })
  }

  /** Puts pending calls to the policy again, after a new rule or mode, and settles those that it now decides. */
  async reconsider(): Promise<void> {
    const calls = [...this.#waiting.values()].filter(
      ({ request, isQuestion }) => !isQuestion && request.kind !== 'plan_approval',
    )
    for (const { request, member } of calls) {
      // A plugin that asked once is not asked again: its question stands.
      if (request.askedBy && request.mode === member.record.mode) continue
      const { behavior, decidedBy, reason } = await decide(this.#host, { ...request, mode: member.record.mode })
      if (behavior === 'ask' || (behavior === 'allow' && request.askedBy)) continue
      this.#host.guard(() => this.#settle(request.id, { approved: behavior === 'allow', by: decidedBy, reason }))
    }
  }

  /** Closes the requests that a member no longer waits for. */
  withdrawAll(member: Member): void {
    const waiting = this.pending().filter(
      ({ workerId, kind }) => workerId === member.spec.agentId && kind !== 'sandbox_permission',
    )
    for (const { id } of waiting) this.#settle(id, WITHDRAWN)
    for (const request of this.#parked.values()) if (request.workerId === member.spec.agentId) this.#withdraw(request)
  }

  #withdraw(request: PermissionRequest, why = WITHDRAWN): void {
    this.#parked.delete(request.id)
    this.#close(request, why)
  }
}

const personal = new WeakSet<Answer>()

/** Whether a person gave an answer that `ask` returned. Its `by` can't tell, since that is any name. */
export const isPersonal = (answer: Answer): boolean => personal.has(answer)

const OUTDATED: Answer = {
  approved: false,
  by: HOST,
  reason: 'Withdrawn: what it showed has changed, so it is asked anew.',
}
const WITHDRAWN: Answer = { approved: false, by: HOST, reason: 'Withdrawn: the member no longer waits for it.' }
