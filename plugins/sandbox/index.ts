import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { SwarmError, type MemberSpec, type Plugin } from '../../core/index.js'
import { containment, failureHint, type Containment } from '../../lib/services/containment.js'
import { hintFor } from './hints.js'
import { askToOpen, installed, narrowTo } from './layers.js'
import { denyStaleMark, mark } from './mark.js'
import { memberSandbox, type Contain } from './member.js'
import { parseSettings, type SandboxOptions } from './options.js'
import { probe } from './probe.js'
import { tellSandbox } from './standing.js'

export type { SandboxOptions }

const INSTRUCTIONS = [
  '# Sandbox\nYour commands run in a sandbox, and may wait for a person when they connect to a new host.',
  process.platform === 'linux'
    ? 'They write only in /tmp and, unless you are read-only, your workspace. They share that /tmp and a localhost, so a server started with `background: true` is reached by your next command. Nobody else sees either, nor do your other tools.'
    : 'They write only in your workspace and $TMPDIR, not in /tmp.',
].join(' ')

/** Runs members' commands where they can change only their workspace, and connect only to approved hosts. */
export const sandbox = (given: SandboxOptions = {}): Plugin => ({
  name: 'sandbox',
  apply(swarm) {
    // Combined, one's `except` or `allowDomains` would quietly loosen the other.
    if (swarm.use(containment) && !swarm.layer)
      throw new SwarmError('CONFIG', 'sandbox() is listed twice. Keep one, with all your `allowDomains` and `except`.')
    const settings = parseSettings(swarm, given)
    if (swarm.layer) {
      const own = { ...settings }
      swarm.hooks.onPermissionRequest.tap('sandbox', (request) => askToOpen(own, request))
      const earlier = swarm.use(installed)
      if (earlier) return narrowTo(swarm, earlier, own, given.autoAllow)
    }
    swarm.provide(installed, settings)
    const covers = ({ name }: Pick<MemberSpec, 'name'>): boolean => !settings.except.includes(name)
    const box: Containment = { covers, autoAllows: (member) => settings.autoAllow && covers(member) }
    swarm.provide(containment, box)
    swarm.provide(failureHint, (output, member) =>
      covers(member) ? hintFor(swarm, settings, member, output) : undefined,
    )
    swarm.hooks.onInspect.tap('sandbox', (call, member) => mark(box, call, member))
    swarm.hooks.onPermissionRequest.tap('sandbox', (request) => denyStaleMark(box, request))

    swarm.instructions.add((spec) => (covers(spec) ? INSTRUCTIONS : undefined))
    tellSandbox(swarm, box, settings)
    swarm.hooks.onSpawn.tap('sandbox', (spec) => {
      if (!swarm.agents.get(spec.agent)?.runsOwnCommands || !covers(spec)) return
      throw new SwarmError(
        'CONFIG',
        `The sandbox can't contain ${spec.name}, whose agent runs its own commands. To let it run uncontained, write sandbox({ except: ['${spec.name}'] }).`,
      )
    })
    // With this folder go the temp folders that a killed host left.
    swarm.hooks.onStart.tap('sandbox', ({ signal }) =>
      swarm.options.virtual ? undefined : probe(swarm, settings, join(swarm.paths.team, 'sandbox'), signal),
    )
    swarm.checks.add({
      name: 'sandbox',
      async run(signal) {
        // Not in the team's folder: the team may be running.
        await probe(swarm, settings, join(tmpdir(), `swarm-${randomUUID()}`), signal)
        signal.throwIfAborted()
        return 'A command ran in it.'
      },
    })

    // A member's signal is the same for as long as it runs, and new when it starts again.
    const running = new WeakMap<AbortSignal, Contain>()
    swarm.hooks.onExec.tap('sandbox', (command, { member, unsandboxed, ...life }) => {
      if (swarm.options.virtual || unsandboxed || !covers(member.spec)) return
      const contain = running.get(member.signal) ?? memberSandbox(swarm, member, settings)
      running.set(member.signal, contain)
      return contain(command, life)
    })
  },
})
