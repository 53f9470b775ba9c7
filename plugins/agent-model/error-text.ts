const MAX_CHARS = 500
// Where servers put their words, best first. OpenRouter's `metadata.raw` is the error from upstream.
const FIELDS = ['metadata', 'raw', 'error', 'message', 'detail', 'msg', 'errors', 'error_description', 'title']

/** A server's own words in a body of any shape: JSON with them in a usual field, other JSON, a page, or plain text. */
export function errorText(body: unknown): string {
  const text = wordsIn(body) || (typeof body === 'string' ? body : (JSON.stringify(body) ?? ''))
  const plain = /^\s*<(!doctype|html)/i.test(text) ? withoutTags(text.slice(0, 20_000)) : text
  return plain.replace(/\s+/g, ' ').trim().slice(0, MAX_CHARS)
}

const withoutTags = (page: string): string => page.replace(/<(style|script)[^]*?<\/\1>|<[^<>]*>/gi, ' ')

function wordsIn(value: unknown): string {
  if (typeof value === 'string') {
    try {
      return wordsIn(JSON.parse(value)) || value
    } catch {
      return value
    }
  }
  if (Array.isArray(value)) return value.map(wordsIn).filter(Boolean).join('; ')
  if (typeof value !== 'object' || value === null) return ''
  // A message says more than an `error` beside it that is only the status's name. FastAPI names the field in `loc`.
  const { error, message, loc } = value as Record<string, unknown>
  if (typeof error === 'string' && typeof message === 'string') return `${error}: ${message}`
  const words = FIELDS.map((field) => wordsIn(Reflect.get(value, field))).find(Boolean) ?? ''
  return words && Array.isArray(loc) ? `${loc.join('.')}: ${words}` : words
}
