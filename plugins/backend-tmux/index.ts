import { createHash } from 'node:crypto'
import * as z from 'zod'
import { SwarmError, type Plugin } from '../../core/index.js'
import { paneBackend } from '../../lib/pane/index.js'
import { withProjectLast } from '../../lib/path-outside.js'
import { hostMethods } from '../../lib/services/host-methods.js'
import { createLayout, type Layout } from './layout.js'
import { tmuxClient, type Tmux } from './tmux.js'

const COLORS = new Map(Object.entries({ orange: 'colour208', purple: 'colour141', pink: 'colour212' }))

/** Runs members in tmux panes: beside the user if the host is in tmux, and otherwise on a server of the team's own. */
export const tmuxBackend = (): Plugin => ({
  name: 'backend-tmux',
  apply(swarm) {
    const { fs, env } = swarm.system
    const userPane = env.TMUX && env.TMUX_PANE ? env.TMUX_PANE : undefined
    let started: { tmux: Tmux; layout: Layout } | undefined
    function connect(): { tmux: Tmux; layout: Layout } {
      const socket = `swarm-${createHash('sha256').update(swarm.paths.team).digest('hex').slice(0, 12)}`
      // A server keeps the environment that it was started with, and shows it to whoever asks.
      const tmux = tmuxClient(
        withProjectLast(fs, swarm.secrets.scrub(env), swarm.paths.root),
        userPane ? undefined : socket,
      )
      return { tmux, layout: createLayout(tmux, swarm.name, userPane) }
    }

    swarm.hooks.onStart.tap('backend-tmux', ({ onClose }) => {
      // The user's tmux.conf may open sessions or panes on the team's server, which would keep it running.
      if (!userPane) onClose(() => started?.tmux('kill-server').catch(() => {}))
      swarm.use(hostMethods)?.add('panes', z.unknown(), async () => {
        const pane = await started?.layout.any()
        if (!pane)
          throw new SwarmError(
            'NO_PANES',
            `No member of ${swarm.name} is in a tmux pane. Give one \`backend: 'tmux'\`.`,
          )
        return { pane, socket: await started?.tmux('display', '-p', '-t', pane, '#{socket_path}') }
      })
    })
    return paneBackend({
      name: 'tmux',
      isCurrent: () => userPane !== undefined,
      async check() {
        const { tmux } = connect()
        const version = await tmux('-V')
        if (/ [0-2]\./.test(version))
          throw new SwarmError('NO_TMUX', `${version} is too old. Install tmux 3.0 or newer.`)
        if (userPane) await tmux('list-panes', '-t', userPane)
      },
      async open({ member: { name, color }, argv }) {
        const { tmux, layout } = (started ??= connect())
        const id = await layout.open(argv)
        await tmux(
          'set',
          '-p',
          '-t',
          id,
          '@swarm_color',
          COLORS.get(color) ?? color,
          ';',
          'select-pane',
          '-t',
          id,
          '-T',
          name,
        ).catch(() => {})
        return { close: () => layout.close(id) }
      },
    }).apply(swarm)
  },
})
