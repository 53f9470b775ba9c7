import { distance } from 'fastest-levenshtein'
import * as z from 'zod'
import type { Answer, Ask } from './server-ask.js'

const entry = z.object({
  id: z.string(),
  owned_by: z.string().optional().catch(undefined),
  aliases: z.array(z.string()).optional().catch(undefined),
  status: z.unknown().optional(),
})
export type Listed = z.infer<typeof entry>

interface Page {
  models: Listed[]
  /** The query for the page after this one. */
  next?: Record<string, string>
}

const page: z.ZodType<Page> = z.union([
  // OpenAI's shape, to which Anthropic adds paging. An Ollama with no models sends null.
  z
    .object({ data: z.array(entry).nullable(), has_more: z.boolean().nullish(), last_id: z.string().nullish() })
    .transform(({ data, has_more, last_id }) => ({
      models: data ?? [],
      next: has_more && last_id ? { after_id: last_id } : undefined,
    })),
  // Google's.
  z
    .object({ models: z.array(z.object({ name: z.string() })), nextPageToken: z.string().optional() })
    .transform(({ models, nextPageToken }) => ({
      models: models.map(({ name }) => ({ id: name })),
      next: nextPageToken ? { pageToken: nextPageToken } : undefined,
    })),
  z.array(entry).transform((models) => ({ models })),
])

/** Every page of the server's models, or the answer that was no list. */
export async function listModels(ask: Ask): Promise<Listed[] | Answer> {
  const all: Listed[] = []
  // A gateway that drops the query sends the same page for ever.
  const asked = new Set<string>()
  for (let path = 'models'; !asked.has(path);) {
    asked.add(path)
    const answer = await ask(path)
    const { data } = page.safeParse(answer.json)
    if (!data) return answer
    all.push(...data.models)
    if (data.next) path = `models?${new URLSearchParams(data.next)}`
  }
  return all
}

/** Whether a call for this id would find a model. Servers answer to more names than they list. */
export function isServed(id: string, list: Listed[], kind: string): boolean {
  // llama-server gives its one model any name. As a router of several, it reports a status for each.
  if (list.some(({ owned_by, status }) => owned_by === 'llamacpp' && !status)) return true
  // These are an account's own, and in no public list.
  if (/@preset\/|^tunedModels\//.test(id)) return true
  const wanted = [id, kind === 'openrouter' ? withoutRouting(id) : id].map((name) => plain(name, kind))
  return list
    .flatMap(({ id: name, aliases = [] }) => [name, ...aliases, ...claudeAliases(name)])
    .map((name) => plain(name, kind))
    .some((name) => wanted.includes(name) || (name.endsWith('*') && id.startsWith(name.slice(0, -1))))
}

export function plain(id: string, kind: string): string {
  return (kind === 'ollama' ? id.toLowerCase() : id).replace(/^models\/|:latest$/g, '')
}

/** Any model takes a suffix such as `:nitro`. Only some have a `:free` one, and those are listed. */
const withoutRouting = (id: string): string => id.replace(/:(?!free\b)[^:]+/g, '')

function claudeAliases(id: string): string[] {
  const undated = /^(claude-.+)-\d{8}$/.exec(id)?.[1]
  return undated ? [undated, `${undated}-latest`, `${undated}-0`] : []
}

/** The three ids that are most like this one. Those that contain it come first. */
export function nearest(id: string, list: Listed[]): string[] {
  const gap = (name: string): number => (name.includes(id) ? 0 : distance(id, name))
  const names = new Set(list.map((model) => plain(model.id, '')))
  return [...names].toSorted((a, b) => gap(a) - gap(b)).slice(0, 3)
}
