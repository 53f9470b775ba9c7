import * as z from 'zod'
import type { MemberSpec, Swarm } from '../../core/index.js'
import { standing, type Fact } from '../../lib/services/standing.js'
import { ownFacts, today } from './facts.js'

const NAME = 'prompts'
const HEADING = '# Where you stand (notices tell of changes)'

const texts = z.record(z.string(), z.string())
/** `briefed` is what a member's instructions say, by topic. `told` is there once notices have changed that. */
const entry = z.object({ member: z.string(), briefed: texts, told: texts.optional() })
type Entry = z.infer<typeof entry>
type Texts = Entry['briefed']

/** Keeps the facts in a member's instructions as they were until its next compaction, and mails it what changes. */
export function keepStanding(swarm: Swarm): void {
  const own = ownFacts(swarm)
  const added = new Map<string, Fact>()
  const log = swarm.store('standing', entry)
  const entries = new Map<string, Entry>()
  /** Facts may be slow to read, so they are read again only when this has changed. */
  const occasions = new Map<string, string>()
  const occasionOf = (name: string): string => `${today()} ${swarm.members.get(name).mode}`

  function save(next: Entry): Entry {
    log.append(next)
    entries.set(next.member, next)
    return next
  }
  async function read(member: MemberSpec): Promise<Texts> {
    const { mode } = swarm.members.get(member.name)
    occasions.set(member.name, occasionOf(member.name))
    const found: Texts = {}
    for (const [topic, fact] of [...own.first, ...added, ...own.last]) {
      const text = await fact(member, mode)
      if (text) found[topic] = swarm.secrets.redact(text)
    }
    return found
  }

  swarm.provide(standing, { add: (topic, fact) => void added.set(topic, fact) })
  swarm.hooks.onStart.tap(NAME, () => {
    const stored = [...log.read()]
    const names = new Set(swarm.members.list().map(({ name }) => name))
    for (const line of stored) if (names.has(line.member)) entries.set(line.member, line)
    if (stored.length > entries.size) log.replace([...entries.values()])
  })
  swarm.hooks.onEvent.tap(NAME, (event) => {
    if (event.type === 'member_removed') for (const kept of [entries, occasions]) kept.delete(event.member)
  })
  swarm.instructions.add(async (member, { isCompacting }) => {
    // A function reads no instructions, and would take a notice for work.
    if (member.agent === 'function') return undefined
    const kept = isCompacting ? undefined : entries.get(member.name)
    const { briefed } = kept ?? save({ member: member.name, briefed: await read(member) })
    return [HEADING, ...Object.values(briefed)].join('\n')
  })
  swarm.hooks.onStep.tap({ name: NAME, order: 'post' }, async ({ member }) => {
    const kept = entries.get(member.name)
    if (!kept || occasions.get(member.name) === occasionOf(member.name)) return
    const told = await read(member)
    const text = changes(kept.told ?? kept.briefed, told).join('\n')
    if (!text) return
    await swarm.send({ to: member.name, text: `Where you stand has changed.\n${text}`, delivery: 'silent' })
    save({ ...kept, told })
  })
}

/** A fact that has ended is named by its first sentence. */
const changes = (before: Texts, now: Texts): string[] => [
  ...Object.entries(before).flatMap(([topic, text]) =>
    topic in now ? [] : `No longer so: ${text.split(/(?<=\.) /)[0]}`,
  ),
  ...Object.entries(now).flatMap(([topic, text]) => (text === before[topic] ? [] : text)),
]
