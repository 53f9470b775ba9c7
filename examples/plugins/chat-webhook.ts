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
 * `by` must be the account's fixed id, never a name that its holder can change. The host adds `via: 'chat-webhook'`.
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

    function show(request: PermissionRequest): Promise<string> {
      const { id, workerName, description, reason, detail, status, answers = [], needs } = request
      const soFar = answers.map(({ approved, by, via }) => `${approved ? 'Approved' : 'Rejected'} by ${by} (${via})`)
      const lines = [`${workerName}: ${description}`, reason, detail, ...soFar, needs]
      const text = swarm.secrets.redact(lines.filter(Boolean).join('\n'))
      return send(id, { method: 'PUT', body: JSON.stringify({ text, status }) })
    }

    // While the bot is down the request stays pending, and any other approval UI can answer it.
    async function follow(id: string, signal: AbortSignal): Promise<void> {
      let [hasWarned, seen] = [false, 0]
      let shown: PermissionRequest | undefined
      while (!signal.aborted) {
        const request = swarm.approvals.pending().find((pending) => pending.id === id)
        if (!request) return
        try {
          // Each held answer makes a new request object.
          if (request !== shown) await show(request)
          shown = request
          const answers = JSON.parse(await send(id)) as Answer[]
          for (const { approved, by, reason } of answers.slice(seen)) {
            seen++
            await swarm.approvals.answer(id, { approved, by, reason }).catch(warn)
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
        if (request.status === 'pending') return follow(request.id, signal)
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
