import * as z from 'zod'
import { messageOf, type System, type Tool } from '../../core/index.js'

const MAX_BYTES = 2 * 1024 * 1024
const MAX_REDIRECTS = 10
const LIMIT_MS = 30_000

const input = z.object({
  url: z.string().refine((url) => /^https?:\/\//i.test(url) && URL.canParse(url), 'Expected an http or https URL.'),
})

export const webFetchTool = (system: System): Tool<z.infer<typeof input>> => ({
  name: 'WebFetch',
  description: 'Fetch a web page as text.',
  aliases: { uri: 'url', link: 'url' },
  standsInFor: ['WebSearch', 'google_web_search', 'fetch', 'fetch_url'],
  input,
  side: 'runtime',
  parallel: true,
  describe: ({ url }) => `Fetch ${url}`,
  async run({ url: first }, context) {
    const signal = AbortSignal.any([context.signal, AbortSignal.timeout(LIMIT_MS)])
    let url = new URL(first)
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await system.fetch(url.href, { redirect: 'manual', signal }).catch((cause: Error) => {
        throw new Error(`Could not fetch ${url.href}: ${messageOf(cause.cause ?? cause)}`, { cause })
      })
      const location = response.status >= 300 && response.status < 400 && response.headers.get('location')
      if (!location)
        return {
          text: `${response.ok ? '' : `HTTP ${response.status}\n`}${await textOf(response)}`,
          isError: !response.ok,
        }
      await response.body?.cancel()
      const next = new URL(location, url)
      // The approval was for this host.
      if (next.host !== url.host)
        return `${url.href} redirects to ${next.href}, on another host. Fetch that if you need it.`
      url = next
    }
    throw new Error(`${first} redirects more than ${MAX_REDIRECTS} times.`)
  },
})

async function textOf({ headers, body }: Response): Promise<string> {
  const type = headers.get('content-type') ?? 'text/plain'
  if (!/text|json|xml|javascript|yaml/i.test(type)) {
    await body?.cancel()
    throw new Error(`The page is ${type}, not text.`)
  }
  const decoder = new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1])
  let [text, size] = ['', 0]
  for await (const chunk of body ?? []) {
    text += decoder.decode(chunk, { stream: true })
    if ((size += chunk.length) > MAX_BYTES) break
  }
  if (/html/i.test(type))
    text = (await import('html-to-text')).convert(text, {
      wordwrap: false,
      limits: { maxDepth: 200 },
      selectors: [{ selector: 'img', format: 'skip' }],
    })
  return size > MAX_BYTES ? `${text}\n[Only the first 2 MiB were read.]` : text
}
