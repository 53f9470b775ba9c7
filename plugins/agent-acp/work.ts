import { EventEmitter, once } from 'node:events'
import { existsSync, statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type {
  PermissionOptionKind,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
} from '@agentclientprotocol/sdk'
import { messageOf, type MemberRuntime, type ToolResult, type Turn } from '../../core/index.js'
import { versionOf } from '../../lib/files/version.js'
import type { Settings } from './settings.js'
import { isTeamTool, looksLikeTeamTool, mergeCall, textsOf, toRequest, type AgentCall } from './translate.js'

const LATE_INPUT_MS = 2000
const MAX_RESULT_CHARS = 30_000
const STILL_WAITING =
  'This call is still waiting, perhaps for a person. Do not make it again. End your turn, and you will be told its result.'
const NO_ONCE =
  'The agent offered no way to allow this call only once, and "always" would let later calls past the rules.'
const OUTDATED = 'The file has changed since the approval was asked for. Read it again, then make a new call.'

/** The agent writes for itself, so all that we can do is to withhold a yes from a file that has changed. */
const versionsOf = (paths: string[] = []): string =>
  paths.map((path) => (existsSync(path) ? versionOf(statSync(path)) : 'none')).join()

/** What an agent does during one turn: its words, its own calls, its requests, and its calls of our tools. */
export class Work {
  /** When the agent was last heard from, or `undefined` while it waits for us. */
  get silentSince(): number | undefined {
    return this.#waits > 0 ? undefined : this.#heardAt
  }

  readonly #turn: Turn
  readonly #member: MemberRuntime
  readonly #settings: Settings
  readonly #warn: (text: string) => void
  readonly #calls = new Map<string, { call: AgentCall; noted?: ReturnType<Turn['observe']> }>()
  /** What the agent has yet to be told. ACP has no field for the reason of a refusal. */
  readonly #news: string[] = []
  readonly #late: Promise<unknown>[] = []
  readonly #noted = new EventEmitter()
  #text = ''
  #waits = 0
  #heardAt = Date.now()

  constructor(turn: Turn, member: MemberRuntime, settings: Settings, warn: (text: string) => void) {
    this.#turn = turn
    this.#member = member
    this.#settings = settings
    this.#warn = warn
  }

  /** Its words since its last call. */
  takeText(): string {
    const text = this.#text
    this.#text = ''
    return text
  }

  /** Waits for the calls that outlasted their replies. */
  async takeNews(): Promise<string[]> {
    await this.#waiting(Promise.all(this.#late.splice(0)))
    return this.#news.splice(0)
  }

  update(update: SessionUpdate): void {
    this.#heardAt = Date.now()
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.#text += update.content.text
      this.#turn.stream(update.content.text)
    }
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return
    const call = this.#merge(update)
    const isOver = update.status === 'completed' || update.status === 'failed'
    const hasInput = update.status === 'in_progress' && Object.keys(Object(call.rawInput)).length > 0
    if (looksLikeTeamTool(call) || !(isOver || hasInput)) return
    const noted = this.#note(call)
    const text = textsOf(call).join('\n').slice(0, MAX_RESULT_CHARS).toWellFormed()
    // A turn that has ended takes no more notes.
    if (isOver) noted.then((finish) => finish({ text, isError: update.status === 'failed' })).catch(() => {})
  }

  async permission({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    const choose = (wanted: PermissionOptionKind): RequestPermissionResponse => {
      const option = options.find(({ kind }) => kind === wanted)
      return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } }
    }
    const call = await this.#whole(toolCall)
    const canAllow = options.some(({ kind }) => kind === 'allow_once')
    if (canAllow && isTeamTool(call)) return choose('allow_once')
    // A yes would take it out of the asking mode.
    if (call.kind === 'switch_mode') return choose('reject_once')
    const request = toRequest(call, this.#member.spec.cwd)
    try {
      const edited = request.access === 'edit' ? request.paths : []
      const shown = versionsOf(edited)
      const finish = await this.#note(call)
      const what = request.description.slice(0, 200)
      const refuse = async (text: string): Promise<RequestPermissionResponse> => {
        this.#news.push(`${what}: ${text}`)
        await finish({ text, isError: true })
        return choose('reject_once')
      }
      // Nobody is asked, since a yes would be on record for a call that can't run.
      if (!canAllow) {
        this.#warn(`Refused ${what}. ${NO_ONCE}`)
        return await refuse(`Not allowed. ${NO_ONCE}`)
      }
      const {
        behavior,
        decidedBy,
        reason = '',
        asked,
        refusedByPerson,
        remark,
      } = await this.#waiting(this.#member.requestPermission(request, this.#turn.signal))
      if (refusedByPerson) return await refuse(`The user refused this call. ${reason && `They said: ${reason}`}`.trim())
      if (behavior !== 'allow') return await refuse(`Not allowed (${decidedBy}). ${reason}`.trim())
      if (asked && versionsOf(edited) !== shown) return await refuse(OUTDATED)
      if (remark) this.#news.push(`${what}: The user approved this call, and said: ${remark}`)
      return choose('allow_once')
    } catch {
      return { outcome: { outcome: 'cancelled' } }
    }
  }

  async callTool(name: string, input: unknown, gone: AbortSignal): Promise<ToolResult> {
    this.#flush()
    const running = this.#waiting(this.#turn.call(name, input)).catch((error: unknown): ToolResult => ({
      text: messageOf(error),
      isError: true,
    }))
    const result = await Promise.race([
      running,
      sleep(this.#settings.toolTimeoutMs, undefined, { signal: gone }).catch(() => undefined),
    ])
    if (result) return { ...result, text: [result.text, ...this.#news.splice(0)].join('\n\n') }
    this.#late.push(running.then(({ text }) => this.#news.push(`Your ${name} call has ended: ${text}`)))
    return { text: STILL_WAITING }
  }

  async #whole(toolCall: AgentCall): Promise<AgentCall> {
    const { toolCallId, kind } = this.#merge(toolCall)
    const isLate = this.#settings.tellsLate && kind === 'execute' && !this.#calls.get(toolCallId)?.noted
    if (isLate)
      await once(this.#noted, `call ${toolCallId}`, { signal: AbortSignal.timeout(LATE_INPUT_MS) }).catch(() => {})
    return this.#merge({ toolCallId })
  }

  #merge(update: AgentCall): AgentCall {
    const known = this.#calls.get(update.toolCallId)
    const call = mergeCall(known?.call, update)
    this.#calls.set(call.toolCallId, { ...known, call })
    return call
  }

  #note(call: AgentCall): ReturnType<Turn['observe']> {
    let noted = this.#calls.get(call.toolCallId)?.noted
    if (noted) return noted
    this.#flush()
    noted = this.#turn.observe(toRequest(call, this.#member.spec.cwd))
    noted.catch(() => {})
    this.#calls.set(call.toolCallId, { call, noted })
    this.#noted.emit(`call ${call.toolCallId}`)
    return noted
  }

  #flush(): void {
    const text = this.takeText()
    if (text.trim()) this.#turn.say(text).catch(() => {})
  }

  async #waiting<T>(wait: Promise<T>): Promise<T> {
    this.#waits++
    try {
      return await wait
    } finally {
      this.#waits--
      this.#heardAt = Date.now()
    }
  }
}
