import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import type { ToolResult } from '../../core/index.js'

const SHORT_CHARS = 200
const MAX_IMAGE_BYTES = 3_500_000
// An image stays in the history, so one that a provider refuses would fail every later step. Its label is not trusted.
const SIGNATURES = Object.entries({
  'image/png': /^89504e47/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^47494638/,
  'image/webp': /^52494646.{8}57454250/,
})

// The SDK's schema would report a call that has taken effect as failed, for a null or a block that it does not know.
const note = z.string().nullish()
const contentBlock = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal(['image', 'audio']), data: z.string(), mimeType: note }),
    z.object({ type: z.literal('resource_link'), uri: z.string(), name: note, description: note }),
    z.object({
      type: z.literal('resource'),
      resource: z.object({ uri: z.string(), text: note, blob: note, mimeType: note }),
    }),
  ])
  .catch({ type: 'text', text: '[Content of an unknown form is left out.]' })
export const callResult = z.object({
  content: z
    .array(contentBlock)
    .nullish()
    .transform((blocks) => blocks ?? []),
  structuredContent: z.unknown().optional(),
  isError: z.unknown().optional().transform(Boolean),
})
export type CallResult = z.infer<typeof callResult>

export function toResult({ content, structuredContent = null, isError }: CallResult): ToolResult {
  const parts = content.map(partOf)
  const texts = parts.map(({ text }) => text)
  if (structuredContent !== null && !repeats(content, structuredContent))
    texts.push(withoutCopies(structuredContent, content))
  const images = parts.flatMap((part) => part.images ?? [])
  return { text: texts.join('\n') || '(No output.)', isError, images: images.length > 0 ? images : undefined }
}

/** Servers are meant to repeat structured content as text, but some only sum it up there. */
function repeats(content: CallResult['content'], data: unknown): boolean {
  const texts = content.flatMap((block) => (block.type === 'text' && block.text ? [block.text] : []))
  if (texts.length === 0) return false
  const values = texts.map(jsonOrText)
  // SDKs wrap what is no object, as in { result: … }, and send a list as one block for each item.
  const fields = typeof data === 'object' ? Object.values(Object(data)) : []
  const forms = fields.length === 1 ? [data, ...fields] : [data]
  return (
    texts.some((text) => text.includes(JSON.stringify(data))) ||
    [...texts, ...values, texts, values].some((shown) => forms.some((form) => isDeepStrictEqual(form, shown)))
  )
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** The data as JSON, less any long text or base64 that a block holds too. */
function withoutCopies(data: unknown, content: CallResult['content']): string {
  const shown = new Set<unknown>(
    content.flatMap((block) => Object.values(block.type === 'resource' ? block.resource : block)),
  )
  return JSON.stringify(data, (_, value: unknown) =>
    typeof value === 'string' && value.length > SHORT_CHARS && shown.has(value) ? '[as above]' : value,
  )
}

function partOf(block: z.infer<typeof contentBlock>): ToolResult {
  if (block.type === 'text') return { text: block.text }
  if (block.type === 'resource_link')
    return { text: `[Link to ${block.name ?? 'a resource'}: ${block.uri}] ${block.description ?? ''}`.trim() }
  if (block.type !== 'resource') return binary(block.data, block.mimeType)
  const { resource } = block
  const body = resource.blob ? binary(resource.blob, resource.mimeType) : { text: resource.text ?? '' }
  return { ...body, text: `[Resource ${resource.uri}]\n${body.text}` }
}

function binary(base64: string, mimeType?: string | null): ToolResult {
  const label = mimeType ?? 'data'
  const bytes = Buffer.from(base64, 'base64')
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(bytes.toString('hex', 0, 12))) ?? []
  if (mediaType && bytes.length <= MAX_IMAGE_BYTES)
    return { text: `[An image of ${bytes.length} bytes.]`, images: [{ mediaType, data: bytes.toString('base64') }] }
  if (label.startsWith('text/')) return { text: bytes.toString() }
  return {
    text: `[${bytes.length} bytes of ${label} are left out. Only text, and PNG, JPEG, GIF and WebP images of up to 3.5 MB, are shown.]`,
  }
}
