import * as z from 'zod'
import type { MemberRuntime, MemberSpec, Swarm, ToolContext } from '../../core/index.js'
import { mustPass } from '../../lib/must-pass.js'

const METHOD = 'tasks/permit'
const asked = z.object({ command: z.string(), toolUseId: z.string(), description: z.string() })
const answered = z.object({ behavior: z.string(), decidedBy: z.string(), reason: z.string().optional() })

/** A shell line is read beside its member, since only there can its paths be resolved. */
export function servePermit({ serve, requestPermission }: MemberRuntime): void {
  serve(METHOD, (params, signal) => {
    const { command, ...call } = asked.parse(params)
    return requestPermission({ ...call, toolName: 'Bash', input: { command } }, signal)
  })
}

/** Throws unless the member could run a model's `verify` as a `Bash` call of its own. It may wait for a person. */
export async function permitCheck(
  swarm: Swarm,
  { name, tools }: MemberSpec,
  { id, verify }: { id: string; verify: string },
  { callId, signal }: ToolContext,
): Promise<void> {
  const refusal = (why: string): Error =>
    new Error(`Its check (\`${verify}\`) did not run. ${why.trim()}\nThe lead can change \`verify\` with TaskUpdate.`)
  const hasBash = swarm.tools.list().some((tool) => tool.name === 'Bash') && (tools?.includes('Bash') ?? true)
  if (!hasBash) throw refusal(`${name} has no Bash tool.`)
  const call = { command: verify, toolUseId: `${callId}-verify`, description: `${verify} (the check of task ${id})` }
  const { behavior, decidedBy, reason = '' } = answered.parse(await swarm.members.request(name, METHOD, call, signal))
  if (behavior !== 'allow') throw refusal(`Not allowed (${decidedBy}). ${reason}`)
}

/** The config's check, then a model's, which is contained as the member's own commands are. */
export async function runChecks(
  swarm: Swarm,
  owner: string,
  { configured, own }: { configured?: string; own?: string },
  signal: AbortSignal,
): Promise<void> {
  if (configured) await mustPass(swarm, owner, 'The check', configured, { signal })
  if (own) await mustPass(swarm, owner, 'The check', own, { signal, byHost: false })
}
