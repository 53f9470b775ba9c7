import { execa } from 'execa'
import * as z from 'zod'
import { SwarmError, type HostConnection } from '../../core/index.js'

/** Shows the team's tmux panes on this terminal. */
export async function attachPanes(host: HostConnection): Promise<number> {
  const { pane, socket } = z.object({ pane: z.string(), socket: z.string() }).parse(await host.request('panes'))
  host.close()
  if (!process.stdin.isTTY)
    throw new SwarmError('USAGE', `\`swarm attach\` needs a terminal. The panes are on the tmux server at ${socket}.`)
  const verb = process.env.TMUX?.startsWith(`${socket},`) ? 'switch-client' : 'attach-session'
  // With $TMUX set, tmux refuses to show one server inside another.
  const env = verb === 'attach-session' ? { TMUX: '' } : {}
  return (await execa('tmux', ['-S', socket, verb, '-t', pane], { stdio: 'inherit', env, reject: false })).exitCode ?? 1
}
