import * as z from 'zod'
import { plain } from './model-list.js'
import type { Ask } from './server-ask.js'

const SMALL_CONTEXT = 32_000
const RAISE = 'Start Ollama with OLLAMA_CONTEXT_LENGTH=64000 or more, and set `contextWindow` to the same.'

const shown = z.object({
  parameters: z.string().optional(),
  capabilities: z.array(z.string()).optional(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
  remote_host: z.string().optional(),
})
const running = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })) })

/** What Ollama says of a model without loading it. It drops the start of a prompt that is too long, with no error. */
export async function checkOllamaModel(ask: Ask, id: string): Promise<{ problem?: string; warning?: string }> {
  const model = shown.safeParse((await ask('../api/show', { model: id })).json).data ?? {}
  if (model.remote_host) return {}
  const loaded = running
    .safeParse((await ask('../api/ps')).json)
    .data?.models.find(({ name }) => plain(name, 'ollama') === plain(id, 'ollama'))
  const own = Number(/^num_ctx\s+(\d+)/m.exec(model.parameters ?? '')?.[1]) || undefined
  const trained = Number(
    Object.entries(model.model_info ?? {}).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1],
  )
  const hasTools = model.capabilities?.includes('tools') ?? true
  return {
    problem: hasTools
      ? undefined
      : `${id} can not call tools, so Ollama refuses a member's calls. Use a model that can.`,
    warning: contextWarning(id, { own, trained, loaded: loaded?.context_length }),
  }
}

/** A model's own `num_ctx` wins over the server's setting, and neither goes past what it was trained for. */
function contextWarning(
  id: string,
  { own, loaded, trained }: { own?: number; loaded?: number; trained: number },
): string | undefined {
  const size = own ?? loaded
  if (trained < SMALL_CONTEXT && trained <= (size ?? Infinity))
    return `${id} takes a context of at most ${trained} tokens, which a member soon fills.\nUse another model, or set both OLLAMA_CONTEXT_LENGTH and \`contextWindow\` to that.`
  if (!size) return `${id} is not loaded, so Ollama does not tell its context, which may be only 4096 tokens.\n${RAISE}`
  if (size >= SMALL_CONTEXT) return undefined
  const fix = own ? 'Raise num_ctx in its Modelfile, and set `contextWindow` to the same.' : RAISE
  return `${id} has a context of ${size} tokens, which a member soon fills.\n${fix}`
}
