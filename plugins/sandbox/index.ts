import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod'
import { options, parseOptions, SwarmError, type MemberSpec, type Plugin, type Service } from '../../core/index.js'
import { memberSandbox, type Contain } from './member.js'
import { probe } from './probe.js'

const domain = z
  .string()
  .regex(/^(\*\.(?=[\w-]+\.))?[\w-]+(\.[\w-]+)*(:\d{1,5})?$/, {
    error: ({ input }) => `"${input}" is not a domain. Write "example.com", "*.example.com" or "example.com:443".`,
  })

const applied: Service<true> = { name: 'sandbox' }

const INSTRUCTIONS =
  'Your commands run in a sandbox. They write only in your workspace and $TMPDIR, not in /tmp, and may wait for a person when they connect to a new host. Each has its own localhost and its processes end with it, so start a server and its client in one command.'

/** Runs members' commands where they can change only their workspace, and connect only to approved hosts. */
export const sandbox = (given: { allowDomains?: string[]; except?: string[] } = {}): Plugin => ({
  name: 'sandbox',
  apply(swarm) {
    // Combined, one's `except` or `allowDomains` would quietly loosen the other.
    if (swarm.use(applied))
      throw new SwarmError('CONFIG', 'sandbox() is listed twice. Keep one, with all your `allowDomains` and `except`.')
    swarm.provide(applied, true)
    // Only declared names: otherwise the lead could spawn a teammate under a free one, and it would run uncontained.
    const declared = z.enum(swarm.config.members.map(({ name }) => name))
    const schema = options({ allowDomains: z.array(domain).default([]), except: z.array(declared).default([]) })
    const { allowDomains, except } = parseOptions('sandbox', schema, given)
    const covers = ({ name }: MemberSpec): boolean => !except.includes(name)

    swarm.instructions.add((spec) => (covers(spec) ? INSTRUCTIONS : undefined))
    swarm.hooks.onSpawn.tap('sandbox', (spec) => {
      if (!swarm.agents.get(spec.agent)?.runsOwnCommands || !covers(spec)) return
      throw new SwarmError(
        'CONFIG',
        `The sandbox can't contain ${spec.name}, whose agent runs its own commands. To let it run uncontained, write sandbox({ except: ['${spec.name}'] }).`,
      )
    })
    // With this folder go the temp folders that a killed host left.
    swarm.hooks.onStart.tap('sandbox', ({ signal }) =>
      swarm.options.virtual ? undefined : probe(swarm, join(swarm.paths.team, 'sandbox'), signal),
    )
    swarm.checks.add({
      name: 'sandbox',
      async run(signal) {
        // Not in the team's folder: the team may be running.
        await probe(swarm, join(tmpdir(), `swarm-${randomUUID()}`), signal)
        signal.throwIfAborted()
        return 'A command ran in it.'
      },
    })

    // A member's signal is the same for as long as it runs, and new when it starts again.
    const running = new WeakMap<AbortSignal, Contain>()
    swarm.hooks.onExec.tap('sandbox', (command, { member, ...life }) => {
      if (swarm.options.virtual || !covers(member.spec)) return
      const contain = running.get(member.signal) ?? memberSandbox(swarm, member, allowDomains)
      running.set(member.signal, contain)
      return contain(command, life)
    })
  },
})
