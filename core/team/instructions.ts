import { SwarmError } from '../errors.js'
import { prompts, type BriefingFacts, type Prompts } from '../plugin/prompts.js'
import { infoOf, toolsFor } from '../plugin/tool.js'
import type { Host } from './host.js'
import { stateOf, type Member } from './member.js'

export function promptsOf(host: Host): Prompts {
  const provided = host.swarm.use(prompts)
  if (!provided) throw new SwarmError('PLUGIN', 'No plugin provides `prompts`, so members can not be briefed.')
  return provided
}

const factsFor = (host: Host, { spec, record }: Member): BriefingFacts => ({
  member: spec,
  mode: record.mode,
  goal: host.file.run.goal,
  movedFrom: host.file.movedFrom,
  memberCount: host.members.size,
  *members() {
    for (const other of host.members.values()) yield { spec: other.spec, state: stateOf(other) }
  },
})

/** A member's instructions and tools. */
export async function brief(
  host: Host,
  member: Member,
  isCompacting = false,
): Promise<NonNullable<Member['briefing']>> {
  const { spec } = member
  const sections = await Promise.all(host.instructions.map(async (section) => section(spec, { isCompacting })))
  const text = promptsOf(host).instructions(
    factsFor(host, member),
    sections.flatMap((section) => section || []),
  )
  return { instructions: host.secrets.redact(text), tools: toolsFor(host.tools, spec).map(infoOf) }
}

/** A summary, with the facts that must survive it whatever it left out. */
export function restate(host: Host, member: Member, summary: string): string {
  const sections = [...host.sections].flatMap(([name, section]) => {
    const text = section(member.spec)?.text
    return text ? [{ name, text }] : []
  })
  return host.secrets.redact(promptsOf(host).summary(factsFor(host, member), summary, sections))
}
