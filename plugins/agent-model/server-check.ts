import { messageOf } from '../../core/index.js'
import { isServed, listModels, nearest, type Listed } from './model-list.js'
import { checkOllamaModel } from './ollama-check.js'
import type { Server } from './providers.js'
import { askerFor, type Ask } from './server-ask.js'

interface Doctor {
  signal: AbortSignal
  warn(text: string): void
  redact(text: string): string
}

const LONGEST_TEXT = 1000

/** Asks a server whether it takes our key and has these models. No model is called, so it costs nothing. */
export async function checkServer(server: Server, ids: string[], { signal, warn, redact }: Doctor): Promise<string> {
  // A server may quote the key, or send a whole page.
  const fit = (text: string): string => redact(text).slice(0, LONGEST_TEXT)
  try {
    return await examine(server, ids, askerFor(server, signal), (text) => warn(fit(text)))
  } catch (cause) {
    throw new Error(fit(messageOf(cause)), { cause })
  }
}

async function examine(server: Server, ids: string[], ask: Ask, warn: Doctor['warn']): Promise<string> {
  const { name, baseURL } = server.connection
  const { hostname } = new URL(baseURL)
  // OpenRouter shows its list to anybody.
  if (name === 'openrouter') await ask('key')
  const list = await listModels(ask)
  const unchecked = `${baseURL} answers, but has no list in which to look for ${ids.join(', ')}.`
  if (!Array.isArray(list)) {
    if (list.status >= 400 && ![404, 405, 501].includes(list.status))
      warn(`${baseURL} did not list its models. HTTP ${list.status}: ${list.text}`)
    return unchecked
  }
  // llama-server lists for anybody too, but wants the key for its settings.
  if (list.some(({ owned_by }) => owned_by === 'llamacpp')) await ask('../props')
  const kind = list.some(({ owned_by }) => owned_by === 'library') ? 'ollama' : name
  // Azure is called by a deployment's name, which it does not list. Some gateways list nothing, and serve much.
  if (hostname.endsWith('.azure.com') || (list.length === 0 && kind !== 'ollama')) return unchecked

  const problems: string[] = []
  for (const id of ids) {
    if (!isServed(id, list, kind)) problems.push(`${baseURL} has no model "${id}". ${choices(id, list, kind)}`)
    else if (kind === 'ollama') {
      const { problem, warning } = await checkOllamaModel(ask, id)
      if (problem) problems.push(problem)
      if (warning) warn(warning)
    }
  }
  if (problems.length > 0) throw new Error(problems.join('\n'))
  return `${baseURL} has ${ids.join(', ')}`
}

const choices = (id: string, list: Listed[], kind: string): string =>
  [
    list.length > 0 ? `The nearest are: ${nearest(id, list).join(', ')}.` : 'It has none.',
    kind === 'ollama' ? `To get it, run \`ollama pull ${id}\`.` : '',
  ]
    .join(' ')
    .trim()
