import { context, SpanKind, SpanStatusCode, trace, type Attributes, type Span, type Tracer } from '@opentelemetry/api'
import type { PermissionRequest, Result, Swarm, SwarmEvent } from '../../core/index.js'
import { agentAttributes, contentFilter, modelOf, usageAttributes, type Content } from './attributes.js'

interface OpenTurn {
  span: Span
  agent: Attributes
  step?: Span
  /** By call id. */
  tools: Map<string, Span>
  hasModelFailed?: boolean
}

/** Turns one host's events into spans. */
export class Trace {
  readonly #swarm: Swarm
  readonly #tracer: Tracer
  readonly #content: Content
  readonly #turns = new Map<string, OpenTurn>()
  readonly #waits = new Map<string, Span>()
  #run?: Span

  constructor(swarm: Swarm, provider: { getTracer(name: string): unknown }, hasContent: boolean) {
    this.#swarm = swarm
    this.#tracer = provider.getTracer('swarmup') as Tracer
    this.#content = contentFilter(hasContent, (text) => swarm.secrets.redact(text))
  }

  record(event: SwarmEvent): void {
    if (event.type === 'started')
      this.#run = this.#start(undefined, 'invoke_workflow', event.team, {
        'gen_ai.workflow.name': event.team,
        'gen_ai.input.messages': this.#content.messages('user', event.goal),
        'swarm.resumed': event.resumed,
      })
    else if (!this.#run) return
    else if (event.type === 'result') this.end(event)
    else if (event.type === 'approval') this.#wait(event.request)
    else if (event.type === 'turn_start') this.#startTurn(event.member)
    else if (event.type === 'member_changed') {
      const { name, state } = event.member
      // A member whose process died is `starting` again.
      if (['starting', 'stopped', 'failed'].includes(state)) this.#endTurn(name, 'cut_off')
    } else if ('member' in event && event.member) {
      const turn = this.#turns.get(event.member)
      if (turn) this.#recordInTurn(event.member, turn, event)
    }
  }

  /** Ends whatever is open. Without a result, the host has failed. */
  end(result?: Result): void {
    for (const name of this.#turns.keys()) this.#endTurn(name, 'cut_off')
    for (const span of this.#waits.values()) this.#close(span, 'cut_off')
    this.#waits.clear()
    const status = result?.status ?? 'failed'
    this.#run?.setAttributes({
      'swarm.status': status,
      'gen_ai.output.messages': this.#content.messages('assistant', result?.text),
    })
    this.#close(this.#run, status === 'done' || status === 'stopped' ? undefined : status, result?.reason)
    this.#run = undefined
  }

  #startTurn(name: string): void {
    const member = this.#swarm.members.get(name)
    const agent = agentAttributes(member)
    const span = this.#start(this.#run, 'invoke_agent', name, {
      ...agent,
      'gen_ai.provider.name': modelOf(member).provider,
      'swarm.backend': member.backendType,
    })
    this.#turns.set(name, { span, agent, tools: new Map() })
  }

  #endTurn(name: string, error?: string): void {
    const turn = this.#turns.get(name)
    if (!turn) return
    this.#turns.delete(name)
    for (const span of [turn.step, ...turn.tools.values()]) this.#close(span, 'cut_off')
    this.#close(turn.span, error ?? (turn.tools.size > 0 ? 'cut_off' : undefined))
  }

  #recordInTurn(name: string, turn: OpenTurn, event: SwarmEvent): void {
    const content = this.#content
    if (event.type === 'turn_end') this.#endTurn(name, turn.hasModelFailed ? 'model_error' : undefined)
    else if (event.type === 'text')
      for (const span of [turn.span, turn.step])
        span?.setAttributes({ 'gen_ai.output.messages': content.messages('assistant', event.text) })
    else if (event.type === 'step_start') {
      const { provider, model } = modelOf(this.#swarm.members.get(name))
      const attributes = { ...turn.agent, 'gen_ai.provider.name': provider, 'gen_ai.request.model': model }
      turn.step = this.#start(turn.span, 'chat', model, attributes)
    } else if (event.type === 'step_end') {
      turn.hasModelFailed = event.error !== undefined
      turn.step?.setAttributes({ ...usageAttributes(event.usage), 'swarm.retry_ms': event.retryMs })
      this.#close(turn.step, turn.hasModelFailed ? 'model_error' : undefined, event.error)
      turn.step = undefined
    } else if (event.type === 'tool_start')
      turn.tools.set(event.callId, this.#startTool(turn, event.callId, event.toolName))
    else if (event.type === 'tool_end') {
      // A call that never began may name no real tool, and then the name is the model's own text.
      const span = turn.tools.get(event.callId) ?? this.#startTool(turn, event.callId, content.text(event.toolName))
      turn.tools.delete(event.callId)
      span.setAttributes({
        'gen_ai.tool.call.arguments': content.json(event.input),
        'gen_ai.tool.call.result': content.text(event.text),
      })
      this.#close(span, event.isError ? 'tool_error' : undefined, event.text)
    }
  }

  #startTool(turn: OpenTurn, callId: string, name?: string): Span {
    return this.#start(turn.span, 'execute_tool', name, {
      ...turn.agent,
      'gen_ai.tool.name': name,
      'gen_ai.tool.call.id': callId,
      'gen_ai.tool.type': 'function',
    })
  }

  #wait({ id, status, answer, kind, workerName, toolName, toolUseId, description }: PermissionRequest): void {
    const span = this.#waits.get(id)
    if (status !== 'pending') {
      this.#waits.delete(id)
      span?.setAttributes({ 'swarm.approval.status': status, 'swarm.approval.by': answer?.by }).end()
    } else if (!span) {
      const turn = this.#turns.get(workerName)
      const attributes = {
        'gen_ai.agent.name': workerName,
        'gen_ai.tool.name': toolName,
        'swarm.approval.id': id,
        'swarm.approval.kind': kind,
        'swarm.approval.description': this.#content.text(description),
      }
      const parent = turn?.tools.get(toolUseId) ?? turn?.span ?? this.#run
      this.#waits.set(id, this.#tracer.startSpan(`await_approval ${toolName}`, { attributes }, under(parent)))
    }
  }

  #start(parent: Span | undefined, operation: string, subject: string | undefined, more: Attributes): Span {
    const kind = operation === 'chat' ? SpanKind.CLIENT : SpanKind.INTERNAL
    const attributes = { 'gen_ai.operation.name': operation, ...more }
    return this.#tracer.startSpan(subject ? `${operation} ${subject}` : operation, { kind, attributes }, under(parent))
  }

  #close(span: Span | undefined, error?: string, text?: string): void {
    if (error)
      span
        ?.setAttribute('error.type', error)
        .setStatus({ code: SpanStatusCode.ERROR, message: this.#content.text(text) })
    span?.end()
  }
}

const under = (parent?: Span): ReturnType<typeof context.active> =>
  parent ? trace.setSpan(context.active(), parent) : context.active()
