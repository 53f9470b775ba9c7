import { SwarmError, type MemoryEntry, type Swarm } from '../../core/index.js'
import { findSecrets } from '../../lib/secrets/index.js'
import { firstLine, summaryOf } from './entry-file.js'

export type Draft = Omit<MemoryEntry, 'scope' | 'description'> & Partial<MemoryEntry>

const MAX_BYTES = 64 * 1024
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_. -]*$/u
const MAX_NAME_BYTES = 200

/** The entry as it may be stored: after the plugins' taps, and then the limits and the secret filter. */
export async function review(swarm: Swarm, draft: Draft): Promise<MemoryEntry> {
  const { type, name, author } = draft
  const { mask } = swarm.secrets
  const content = mask(draft.content)
  const scope = type === 'user' ? 'personal' : (draft.scope ?? (type === 'feedback' ? 'personal' : 'team'))
  const description = mask(draft.description?.trim()) || summaryOf(firstLine(content))
  const entry = { ...(await swarm.reviewMemory({ type, scope, name, description, content, author })) }
  if (entry.type === 'user') entry.scope = 'personal'

  const bytes = Buffer.byteLength(
    entry.content + (draft.description || entry.description !== description ? entry.description : ''),
  )
  if (bytes > MAX_BYTES)
    throw new SwarmError('TOO_LARGE', `The entry has ${bytes} bytes, and the limit is 64 KiB. Shorten or split it.`)
  if (!NAME.test(entry.name) || Buffer.byteLength(entry.name) > MAX_NAME_BYTES)
    throw new SwarmError(
      'BAD_NAME',
      `An entry's name starts with a letter or digit, may also hold spaces, "-", "_" and ".", and has at most ${MAX_NAME_BYTES} bytes. Use one like release-freeze.`,
    )
  if (!entry.content.trim()) throw new SwarmError('EMPTY', 'The entry has no content. Give the text to remember.')
  const { redact } = swarm.secrets
  if (entry.scope === 'personal')
    return {
      ...entry,
      name: redact(entry.name),
      description: redact(entry.description),
      content: redact(entry.content),
    }

  for (const field of ['name', 'content', 'description', 'author'] as const) {
    const text = entry[field]
    const kinds = (await findSecrets(text)).map(({ kind }) => kind)
    if (redact(text) !== text) kinds.push("the team's own key")
    if (kinds.length > 0)
      throw new SwarmError(
        'SECRET',
        `Not stored: team memory is shared, and the entry's ${field} holds a secret (${kinds.join(', ')}). Say where the secret is kept instead.`,
      )
  }
  return entry
}
