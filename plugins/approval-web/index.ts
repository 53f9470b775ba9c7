import * as z from 'zod'
import { messageOf, options, parseOptions, type Plugin } from '../../core/index.js'
import { hostMethods } from '../../lib/services/host-methods.js'
import type { PageServer } from './server.js'

const NAME = 'approval-web'
const schema = options({
  /** With 0, the system picks a free one. */
  port: z.int().min(0).max(65_535).default(0),
})

/** Serves the queue, the roster, the tasks and the audit log on loopback, behind the link that it prints. */
export const approvalWeb = (given: z.input<typeof schema> = {}): Plugin => ({
  name: NAME,
  answersVia: 'web',
  apply(swarm) {
    const { port } = parseOptions('approvalWeb', schema, given)
    if (swarm.options.virtual) return

    let page: PageServer | undefined
    // Clean-ups run in reverse, so the page closes last, when the final landing is in.
    swarm.hooks.onStart.tap({ name: NAME, order: 'pre' }, ({ onClose }) => onClose(() => page?.close()))
    swarm.hooks.onStart.tap(NAME, async () => {
      try {
        page = await (await import('./live.js')).serveLive(swarm, port)
        const { link } = page
        // Encoded, since the socket's replies have their secrets redacted.
        swarm.use(hostMethods)?.add('web', z.unknown(), () => btoa(link))
        swarm.emit({ type: 'notice', level: 'info', text: `The team's page: ${link}` })
      } catch (error) {
        swarm.emit({ type: 'notice', level: 'warning', text: `The team goes on without its page: ${messageOf(error)}` })
      }
    })
  },
})
