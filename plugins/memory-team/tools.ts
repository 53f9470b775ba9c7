import * as z from 'zod'
import { SwarmError, type MemberSpec, type Swarm } from '../../core/index.js'
import { TYPES } from './entry-file.js'
import type { StoredEntry } from './folder.js'
import type { Memory } from './memory.js'

const MAX_LISTED = 50
const scope = z.enum(['personal', 'team']).optional()
const lineOf = (entry: StoredEntry): string => `${entry.name} (${entry.scope}, ${entry.type}): ${entry.description}`

export function addTools({ tools }: Swarm, memory: Memory): void {
  /** The version of each file that each member last read. */
  const seen = new Map<string, string>()
  const keepEdits =
    (member: MemberSpec) =>
    (current: StoredEntry): void => {
      if (current.byHand && seen.get(`${member.name} ${current.scope} ${current.name}`) !== current.version)
        throw new SwarmError(
          'EDITED',
          `A person has edited ${current.name}. Read it with MemoryRead first, and keep their changes.`,
        )
    }

  tools.add({
    name: 'MemoryWrite',
    description:
      'Save or replace a note for later teams. No secrets. Types user and feedback are personal by default, the others team.',
    access: 'none',
    aliases: { key: 'name', title: 'name', text: 'content', body: 'content', value: 'content', fact: 'content' },
    standsInFor: ['memory', 'save_memory'],
    input: z.object({
      type: z.enum(TYPES),
      name: z.string(),
      content: z.string(),
      description: z.string().optional(),
      scope,
    }),
    async run(input, { member }) {
      const entry = await memory.write({ ...input, author: member.name }, keepEdits(member))
      return `Saved ${entry.name} in ${entry.scope} memory.`
    },
  })
  tools.add({
    name: 'MemoryRead',
    description: 'Read a note by name, or list notes that match query.',
    access: 'none',
    aliases: { key: 'name', search: 'query' },
    standsInFor: ['memory'],
    input: z.object({ name: z.string().optional(), query: z.string().optional() }),
    async run({ name, query = '' }, { member }) {
      const words = query.toLowerCase().split(/\s+/)
      const matches = (entry: StoredEntry): boolean => {
        const text = `${entry.name}\n${entry.description}\n${entry.content}`.toLowerCase()
        return words.every((word) => text.includes(word))
      }
      const found = name ? await memory.read(name) : (await memory.list()).filter(matches)
      if (found.length === 0) return 'No entries found.'
      if (name || (query && found.length === 1)) {
        for (const entry of found) seen.set(`${member.name} ${entry.scope} ${entry.name}`, entry.version)
        return found.map((entry) => `${lineOf(entry)}\n\n${entry.content}`).join('\n\n')
      }
      const more = found.length > MAX_LISTED ? [`${found.length - MAX_LISTED} more: narrow the query.`] : []
      return [...found.slice(0, MAX_LISTED).map(lineOf), ...more].join('\n')
    },
  })
  tools.add({
    name: 'MemoryDelete',
    description: 'Delete a note.',
    access: 'none',
    aliases: { key: 'name' },
    input: z.object({ name: z.string(), scope }),
    async run(input, { member }) {
      const entry = await memory.remove(input.name, input.scope, keepEdits(member), member.name)
      return `Deleted ${entry.name} from ${entry.scope} memory.`
    },
  })
}
