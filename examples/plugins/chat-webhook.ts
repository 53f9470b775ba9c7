import { messageOf, type Answer, type PermissionRequest, type Plugin } from 'swarmup'

interface ChatOptions {
  url: string
  /** Sent as a bearer token. */
  token: string
  pollMs?: number
}

/**
 * Asks in a chat, through a bot that knows who clicked. The host opens no port.
 * `PUT url/ID` posts or updates a request. `GET url/ID` lists its answers so far, each `{ approved, by, reason? }`.
 */
export const chatWebhook = ({ url, token, pollMs = 2000 }: ChatOptions): Plugin => ({
  name: 'chat-webhook',
  apply(swarm) {
    const warn = (error: unknown): void =>
      swarm.emit({ type: 'notice', level: 'warning', text: `chat-webhook: ${messageOf(error)}` })

    async function send(id: string, init?: RequestInit): Promise<string> {
      const response = await fetch(`${url}/${id}`, {
        ...init,
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        redirect: 'error',
        signal: AbortSignal.timeout(10_000),
      })
      const body = await response.text()
      if (!response.ok) throw new Error(`The bot answered ${response.status} for request ${id}.`)
      return body
    }

    function show({ id, workerName, description, reason, detail, status }: PermissionRequest): Promise<string> {
      const text = swarm.secrets.redact([`${workerName}: ${description}`, reason, detail].filter(Boolean).join('\n'))
      return send(id, { method: 'PUT', body: JSON.stringify({ text, status }) })
    }

    // While the bot is down the request stays pending, and any other approval UI can answer it.
    async function follow(request: PermissionRequest, signal: AbortSignal): Promise<void> {
      let [isShown, hasWarned, seen] = [false, false, 0]
      while (!signal.aborted && swarm.approvals.pending().some(({ id }) => id === request.id)) {
        try {
          if (!isShown) await show(request)
          isShown = true
          const answers = JSON.parse(await send(request.id)) as Answer[]
          for (const { approved, by, reason } of answers.slice(seen)) {
            seen++
            await swarm.approvals.answer(request.id, { approved, by, reason }).catch(warn)
          }
        } catch (error) {
          if (!hasWarned) warn(error)
          hasWarned = true
        }
        await new Promise((resolve) => setTimeout(resolve, pollMs).unref())
      }
    }

    swarm.hooks.onStart.tap('chat-webhook', ({ signal, onClose }) => {
      swarm.secrets.add(token)
      const updates = new Set<Promise<unknown>>()
      const stop = swarm.approvals.watch(async (request) => {
        if (request.forLead) return
        if (request.status === 'pending') return follow(request, signal)
        const update = show(request).catch(warn)
        updates.add(update)
        await update
        updates.delete(update)
      })
      onClose(async () => {
        stop()
        await Promise.all(updates)
      })
    })
  },
})
