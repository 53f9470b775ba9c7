import { createHash } from 'node:crypto'
import type { MemoryEntry } from '../../core/index.js'
import { readFrontMatter } from '../../lib/front-matter/index.js'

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

const CHECKSUM = /^checksum: (\w+)\n/m
const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12)

export const summaryOf = (text: string): string => text.trim().replace(/\s+/g, ' ').slice(0, 200).trim()
export const firstLine = (content: string): string => content.trim().split('\n', 1).join('').replace(/^#+ /, '')

/** Takes any text. Front matter that is no YAML map counts as content, so nothing that a person wrote is hidden. */
export async function parseEntry(text: string): Promise<EntryFile> {
  const state = { version: digest(text), byHand: CHECKSUM.exec(text)?.[1] !== digest(text.replace(CHECKSUM, '')) }
  const { fields, body = '' } = (await readFrontMatter(text)) ?? {}
  return { ...state, fields: fields ?? {}, content: fields ? body.replace(/^\n|\n$/g, '') : text.trim() }
}

export async function formatEntry(entry: MemoryEntry, earlier: EntryFile['fields'] = {}): Promise<string> {
  const { dump } = await import('js-yaml')
  const { name, description, type, author, content } = entry
  const { checksum: _, ...kept } = earlier
  const head = `---\n${dump({ ...kept, name, description, type, author }, { lineWidth: -1 })}`
  const rest = `---\n\n${content}\n`.replace(/\r\n?/g, '\n')
  return `${head}checksum: ${digest(head + rest)}\n${rest}`
}
