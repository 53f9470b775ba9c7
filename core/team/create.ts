import { basename, resolve } from 'node:path'
import { deniedCall, needsNoPermission } from '../approvals/permissions.js'
import { Queue } from '../approvals/queue.js'
import { slug, USER } from '../shapes/names.js'
import type { LoadedPolicy } from '../config/policy.js'
import { resolveConfig } from './resolve-config.js'
import { codeOf, messageOf, SwarmError } from '../errors.js'
import { applyFailure } from '../plugin/unknown-hooks.js'
import { createHooks, notify } from '../plugin/hooks.js'
import type { Plugin } from '../plugin/swarm.js'
import { proxyPasswords } from '../proxy-settings.js'
import { resolvePath } from '../paths.js'
import { newController } from '../runtime/serve.js'
import { createSecrets } from '../secrets.js'
import { openChain } from '../store/chain.js'
import { createDisk } from '../store/disk.js'
import { auditPath, defaultHome, deniedPath, teamPaths } from '../store/layout.js'
import { openLog } from '../store/log.js'
import { findMove } from '../store/moved-project.js'
import { teamNameFor } from '../store/project-file.js'
import type { System } from '../system.js'
import { ignore } from '../waiting.js'
import { createSwarm, swarmFor } from './api.js'
import { checkCall, recheck } from './dry-run.js'
import type { Host } from './host.js'
import { layerView, resolveLayer } from './layers.js'
import { start } from './lifecycle.js'
import { createPost } from './mail.js'
import { whileWaiting } from './member.js'
import { declaredSpecs } from './open.js'
import { watchQuiet } from './quiet.js'
import { Ending, runTeam } from './run.js'
import { runOptions } from './run-options.js'
import { parseOptions } from '../options.js'
import { wake } from './turns.js'
import type { StoredTeam, Team, TeamOptions } from '../plugin/team.js'

/** What the package entry adds to core, which knows neither the real machine nor any plugin. */
export interface Surroundings {
  system: System
  /** The filesystem is not the real one. */
  virtual: boolean
  /** Applied first, whatever the config says. */
  basePlugins: Plugin[]
  /** Applied unless the config replaces them or turns them off. */
  standardPlugins: Plugin[]
  /** The machine's policies. Their plugins are applied last, whatever the config says. */
  policies: LoadedPolicy[]
  /** Carries out `run`'s `check`. */
  addCheck(team: Team, command: string): void
  /** Called with the lock held, before a new goal or `fresh` replaces the stored run. */
  keepRun(team: Team, stored: StoredTeam): void
}

/** Checks a config and applies its plugins. Nothing is written or started until `run`. */
export function buildTeam(config: unknown, surroundings: Surroundings, options: TeamOptions = {}): Team {
  let applying: string | undefined
  const resolved = resolveConfig(config, surroundings.standardPlugins, options.configFiles?.[0])
  const given = options.policy === undefined ? [] : [{ policy: options.policy, files: [] }]
  const layers = [...surroundings.policies, ...given].map(resolveLayer)
  const all = [...resolved.plugins, ...layers.flatMap(({ plugins }) => plugins)]
  const host = createHost({ ...resolved, plugins: all }, surroundings, options, () => applying)
  const { swarm } = host
  for (const agent of host.config.agents) {
    const { name, probe } = agent
    swarm.agents.add(agent)
    if (probe) swarm.checks.add({ name, run: (signal) => probe(swarm, signal) })
  }
  function as<T>(name: string, work: () => T): T {
    const outer = applying
    applying = name
    try {
      return work()
    } finally {
      applying = outer
    }
  }
  function apply(plugin: Plugin, layer?: string): Promise<void> {
    const name = layer ? `${layer}: ${plugin.name}` : plugin.name
    const refuse = (cause: unknown): never => {
      throw new SwarmError(layer ? 'POLICY' : 'CONFIG', `${name}: ${applyFailure(host.hooks, cause)}`, { cause })
    }
    const own = swarmFor(host, plugin)
    const view = layer ? layerView(own, layer, (tap) => as(name, tap)) : own
    try {
      return Promise.resolve(as(name, () => plugin.apply(view))).catch(refuse)
    } catch (error) {
      return refuse(error)
    }
  }
  host.applied = Promise.all([
    ...[...surroundings.basePlugins, ...resolved.plugins].map((plugin) => apply(plugin)),
    ...layers.flatMap(({ name, plugins }) => plugins.map((plugin) => apply(plugin, name))),
  ])
  for (const { name, plugins } of layers) {
    const text = `${name.replace(/^policy /, '')}: ${plugins.map((plugin) => plugin.name).join(', ') || 'no plugins'}`
    swarm.checks.add({ name: 'policy', run: () => text })
  }
  host.applied.catch(ignore)
  const team: Team = {
    ...swarm,
    async run(goal, given = {}) {
      if (typeof (goal ?? '') !== 'string')
        throw new SwarmError(
          'CONFIG',
          'The goal must be a text. To resume with options, write run(undefined, options).',
        )
      const parsed = parseOptions('run', runOptions, given)
      if (parsed.check && host.phase === 'new') surroundings.addCheck(team, parsed.check)
      return runTeam(host, goal, parsed, (stored) => surroundings.keepRun(team, stored))
    },
    check: (tool, input, checkOptions = {}) => checkCall(host, tool, input, checkOptions),
    recheck: (request) => recheck(host, request),
    diagnose: () => host.applied.then(() => declaredSpecs(host)),
  }
  return team
}

function createHost(
  config: Host['config'],
  { system, virtual, policies }: Surroundings,
  given: TeamOptions,
  applying: () => string | undefined,
): Host {
  const { fs, env } = system
  const root = resolvePath(fs, '/', resolve(given.cwd ?? '.'))
  const home = resolvePath(fs, '/', resolve(given.home ?? defaultHome(env)))
  const nameIn = (folder: string): string => slug(config.name ?? basename(folder)) || 'team'
  const wantedName = nameIn(root)
  const move = findMove(fs, { home, root, nameIn, movedFrom: given.movedFrom && resolve(given.movedFrom) })
  const name = (move?.isCertain && move.team) || teamNameFor(fs, home, root, wantedName)
  const paths = teamPaths(home, root, name)
  const secrets = createSecrets(proxyPasswords(env), config.passEnv)
  const policyFiles = policies.flatMap(({ files }) => files)
  const configFiles = [...new Set([...(given.configFiles ?? []), ...policyFiles])]
  const life = newController()
  const warn = (text: string): void => host.emit({ type: 'notice', level: 'warning', text })
  const disk = createDisk({ fs, redact: secrets.redactJson, warn }, (error) => host.end('failed', error.message))
  const failTeam = (error: unknown): void => void (codeOf(error) === 'ENDED' || host.end('failed', messageOf(error)))

  // `file` and `userMail` are set when the team's state is opened, and the others below.
  const parts: Omit<Host, 'file' | 'userMail' | 'post' | 'queue' | 'checkQuiet' | 'swarm'> = {
    name,
    wantedName,
    move,
    config,
    paths,
    secrets,
    disk,
    options: { approvals: 'deny', stay: false, ui: given.ui ?? 'none', configFiles, policyFiles, virtual },
    system,
    hooks: createHooks({ applying, warn, needsNoPermission: (request) => needsNoPermission(host, request) }),
    tools: new Map(),
    expectedTools: [],
    backends: new Map(),
    agents: new Map(),
    commands: new Map(),
    instructions: [],
    sections: new Map(),
    applied: Promise.resolve(),
    phase: 'new',
    signal: life.signal,
    members: new Map(),
    checkedBackends: new Map(),
    audit: openChain(disk, auditPath(paths)),
    auditStamp: {},
    denied: openLog(disk, deniedPath(paths), deniedCall),
    holds: 0,
    emit(body) {
      const event = Object.assign(body, { at: Date.now() })
      // This is how a plugin hands the user a link with a token in it.
      const isForUser = event.type === 'notice' && event.level === 'info'
      notify(host.hooks.onEvent, isForUser ? event : secrets.mask(event))
    },
    onMail(member, message) {
      for (const listener of member.mailListeners) listener(message)
      const revives = member.phase === 'failed' && !member.stopping && message.from === USER && message.type === 'text'
      if (revives && host.phase === 'running') void start(host, Object.assign(member, { restarts: 0 }))
      wake(host, member)
      host.checkQuiet()
    },
    guard: (work) => void (async () => work())().catch(failTeam),
    end(status, reason) {
      if (host.phase === 'running') host.phase = 'ending'
      life.abort(new Ending(status, reason && secrets.redact(reason)))
    },
  }
  const host = parts as Host
  host.post = createPost(host)
  host.queue = new Queue(host, (member, on, wait) => whileWaiting(host, member, on, wait))
  host.checkQuiet = watchQuiet(host)
  host.swarm = createSwarm(host)
  return host
}
