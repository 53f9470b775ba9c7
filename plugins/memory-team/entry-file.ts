import { createHash } from 'node:crypto'
import type { MemoryEntry } from '../../core/index.js'

export const TYPES = ['user', 'feedback', 'project', 'reference'] as const

export interface EntryFile {
  /** The front matter, with whatever keys a person added. */
  fields: Record<string, unknown>
  content: string
  /** Differs for each text of the file. */
  version: string
  /** A person wrote or changed it. */
  byHand: boolean
}

const FRONT_MATTER = /^\s*---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/
const CHECKSUM = /^checksum: (\w+)\n/m
const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12)

export const summaryOf = (text: string): string => text.trim().replace(/\s+/g, ' ').slice(0, 200).trim()
export const firstLine = (content: string): string => content.trim().split('\n', 1).join('').replace(/^#+ /, '')

/** Takes any text. Front matter that is no YAML map counts as content, so nothing that a person wrote is hidden. */
export async function parseEntry(text: string): Promise<EntryFile> {
  const { load, CORE_SCHEMA } = await import('js-yaml')
  const state = { version: digest(text), byHand: CHECKSUM.exec(text)?.[1] !== digest(text.replace(CHECKSUM, '')) }
  const plain = { ...state, fields: {}, content: text.trim() }
  const [head, yaml = ''] = FRONT_MATTER.exec(text) ?? []
  try {
    const fields = load(yaml, { schema: CORE_SCHEMA })
    if (!head || !fields || typeof fields !== 'object' || Array.isArray(fields)) return plain
    return { ...state, fields: { ...fields }, content: text.slice(head.length).replace(/^\n|\n$/g, '') }
  } catch {
    return plain
  }
}

export async function formatEntry(entry: MemoryEntry, earlier: EntryFile['fields'] = {}): Promise<string> {
  const { dump } = await import('js-yaml')
  const { name, description, type, author, content } = entry
  const { checksum: _, ...kept } = earlier
  const head = `---\n${dump({ ...kept, name, description, type, author }, { lineWidth: -1 })}`
  const rest = `---\n\n${content}\n`.replace(/\r\n?/g, '\n')
  return `${head}checksum: ${digest(head + rest)}\n${rest}`
}
