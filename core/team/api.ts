import { join } from 'node:path'
import { audit, auditNote } from '../approvals/audit.js'
import { newRequest } from '../approvals/permissions.js'
import { permit } from '../approvals/permit.js'
import {
  auditNote as noteSchema,
  decision,
  inspection,
  type Inspection,
  type PermissionRequest,
} from '../shapes/request.js'
import { ended } from '../channel/peer.js'
import { MODES } from '../shapes/mode.js'
import { messageOf, SwarmError } from '../errors.js'
import { receive } from '../mail/receive.js'
import { isVerb, type PluginCommand, type Verb } from '../plugin/command.js'
import { checkedStore, outgoing, parseGiven, parseStored, pluginEvent, pluginRequest } from '../plugin/handed-in.js'
import type { Plan } from '../plugin/hook-types.js'
import { callHook, collectAnswers } from '../plugin/hooks.js'
import { deepFreeze } from '../plugin/plain-data.js'
import type { Approvals, Check, Members, Plugin, Swarm } from '../plugin/swarm.js'
import { checkTool, type Tool } from '../plugin/tool.js'
import { serveMember } from '../runtime/serve.js'
import { stateDir } from '../store/layout.js'
import { openLog } from '../store/log.js'
import { readTeamFile } from '../store/team-file.js'
import { readPage } from '../store/transcript.js'
import { execApart } from './exec-apart.js'
import { execFor } from './handlers.js'
import { requireRunning, type Host } from './host.js'
import { stop } from './lifecycle.js'
import { readerOf } from './mail.js'
import { findMember, statusOf, type Member } from './member.js'
import { leave, remove, setMode, spawn } from './roster.js'
import { teamStatus } from './status.js'
import { interrupt } from './turns.js'

/** The plugin API over a host. */
export function createSwarm(host: Host): Swarm {
  const { name, config, options, paths, system, secrets, hooks } = host
  const services = new Map<string, unknown>()
  const checks: Check[] = []
  return {
    name,
    config,
    options,
    paths,
    system,
    secrets,
    hooks,
    tools: {
      add: (tool) => addTool(host, tool as unknown as Tool),
      list: () => [...host.tools.values()],
      expect: (matches) => void host.expectedTools.push(matches),
    },
    backends: { add: (backend) => register(host.backends, 'backend', backend) },
    agents: { add: (agent) => register(host.agents, 'agent', agent), get: (agent) => host.agents.get(agent) },
    commands: {
      add: (command: Verb | PluginCommand) => register(host.commands, 'command', command),
      list: () => [...host.commands.values()].filter((command): command is PluginCommand => !isVerb(command)),
      all: () => host.applied.then(() => [...host.commands.values()]),
    },
    checks: { add: (check) => void checks.push(check), list: () => [...checks] },
    instructions: { add: (section) => void host.instructions.push(section) },
    status: {
      add: (title, section) => void host.sections.set(title, section),
      read: () => {
        requireRunning(host)
        return teamStatus(host)
      },
    },
    provide: (service, api) => void services.set(service.name, api),
    use: (service) => services.get(service.name) as (typeof service)['api'],
    members: membersApi(host),
    approvals: approvalsApi(host),
    execApart: (folder, request) => execApart(host, folder, request),
    reviewPlan: (plan) => reviewPlan(host, plan),
    reviewMemory: (entry) => callHook(hooks.onMemoryWrite, entry),
    audit(member, call, decided) {
      const request = requestOf(host, running(host, member), parseStored('swarm.audit', pluginRequest, call))
      audit(host, request, parseStored('swarm.audit', decision, decided))
    },
    auditLog: {
      stamp: ({ commit, policy }) => void Object.assign(host.auditStamp, { commit, policy }),
      note(given, about) {
        const note = parseStored('swarm.auditLog.note', noteSchema, given)
        if (host.phase !== 'new' && host.phase !== 'ended') return auditNote(host, note, about)
        const { number: run, startedAt: runStartedAt } = readTeamFile(system.fs, paths)?.run ?? {}
        Object.assign(host.auditStamp, { run, runStartedAt })
        auditNote(host, note, about)
        host.audit.seal()
      },
    },
    send: async (mail) => hold(host, host.post.send(parseStored('swarm.send', outgoing, mail))),
    emit: (event) => host.emit(parseGiven('swarm.emit', pluginEvent, event) as typeof event),
    hold: (work) => hold(host, work),
    end: (status, reason) => host.end(status, reason),
    store: (file, schema, dir = stateDir(paths)) =>
      checkedStore(file, schema, openLog(host.disk, join(dir, `${encodeURIComponent(file)}.ndjson`), schema)),
    serveMember: (channel) => serveMember(host, channel),
  }
}

/** The API as one plugin gets it, so that the host knows which way each answer came. */
export const swarmFor = (host: Host, { name, answersVia = name }: Plugin): Swarm => ({
  ...host.swarm,
  approvals: { ...host.swarm.approvals, answer: answering(host, answersVia) },
})

const answering =
  (host: Host, via: string): Approvals['answer'] =>
  async (id, answer) => {
    requireRunning(host)
    return host.queue.answer(id, answer, via)
  }

function register<Entry extends { name: string }>(registry: Map<string, Entry>, kind: string, entry: Entry): void {
  if (registry.has(entry.name)) throw new SwarmError('CONFIG', `There is already a ${kind} named "${entry.name}".`)
  registry.set(entry.name, entry)
}

function addTool(host: Host, tool: Tool): void {
  checkTool(tool)
  register(host.tools, 'tool', tool)
}

function hold<T>(host: Host, work: Promise<T>): Promise<T> {
  host.holds++
  return work.finally(() => {
    host.holds--
    host.checkQuiet()
  })
}

function running(host: Host, name: string): Member {
  requireRunning(host)
  return findMember(host, name)
}

function membersApi(host: Host): Members {
  const find = (name: string): Member => running(host, name)
  return {
    list: () => [...host.members.values()].map(statusOf),
    get: (name) => ({ ...statusOf(find(name)), spec: find(name).spec }),
    spawn: async (input, { by } = {}) => {
      requireRunning(host)
      return statusOf(await hold(host, spawn(host, input, by)))
    },
    stop: async (name, options = {}) => stop(host, find(name), options),
    leave: async (name, reason) => leave(host, find(name), reason),
    remove: async (name) => hold(host, remove(host, find(name))),
    interrupt: async (name) => interrupt(find(name)),
    setMode: (name, mode, { by, who } = {}) => setMode(host, find(name), mode, by, who),
    receive: async (name, matches, signal) => receive(readerOf(host, find(name)), matches, signal),
    exec: async (name, request) => execFor(find(name), request),
    async request(name, method, params, signal) {
      const { link, spec } = find(name)
      if (!link) throw ended(`${spec.name} is not running.`)
      return link.peer.request('plugin', { name: method, params }, signal)
    },
    history: (name, query) => readPage(host.disk.fs, findMember(host, name).transcript, query),
  }
}

const requestOf = (host: Host, { spec, record }: Member, call: Inspection): PermissionRequest =>
  newRequest(host, spec, record.mode, call)

function approvalsApi(host: Host): Approvals {
  const listeners = new Set<(request: PermissionRequest) => unknown>()
  async function tell(listener: (request: PermissionRequest) => unknown, request: PermissionRequest): Promise<void> {
    try {
      await listener(request)
    } catch (error) {
      host.emit({
        type: 'notice',
        level: 'warning',
        text: `An approval UI failed on request ${request.id}: ${messageOf(error)}`,
      })
    }
  }
  host.hooks.onEvent.tap('approvals', (event) => {
    if (event.type === 'approval') for (const listener of listeners) void tell(listener, event.request)
  })
  return {
    pending: () => host.secrets.mask(host.queue.pending()),
    watch(listener) {
      listeners.add(listener)
      for (const request of host.secrets.mask(host.queue.pending())) void tell(listener, request)
      return () => void listeners.delete(listener)
    },
    answer: answering(host, 'library'),
    async permit(name, given) {
      const call = parseStored('swarm.approvals.permit', inspection, { ...given, commands: [] })
      const member = running(host, name)
      return permit(host, member, call, member.turn?.halt.signal ?? host.signal)
    },
    async ask(name, given) {
      const { toLead, ...call } = parseStored('swarm.approvals.ask', pluginRequest, given)
      const member = running(host, name)
      if (!member.turn) throw ended(`${member.spec.name} is not in a turn, so nothing can be asked for it.`)
      return host.queue.ask(member, requestOf(host, member, call), member.turn.halt.signal, {
        toLead,
        isQuestion: true,
      })
    },
  }
}

/** A rejection wins. Among approvals the strictest mode does, so that the plugins' order changes nothing. */
async function reviewPlan(host: Host, plan: Plan): ReturnType<Swarm['reviewPlan']> {
  const answers = await collectAnswers(host.hooks.onPlanSubmitted, deepFreeze(plan))
  const rank = ({ answer: { approved, permissionMode } }: (typeof answers)[number]): number =>
    approved ? (permissionMode ? MODES.indexOf(permissionMode) : MODES.length) : -1
  const [winner] = answers.toSorted((a, b) => rank(a) - rank(b))
  return winner && { ...winner.answer, decidedBy: winner.plugin }
}
