import { SwarmError, type Plugin } from '../../core/index.js'
import { paneBackend } from '../../lib/pane/index.js'
import { withProjectLast } from '../../lib/path-outside.js'
import { createLayout } from './layout.js'
import { scriptRunner, type RunScript } from './osascript.js'

/** Runs members in iTerm2 panes: beside the user if the host is in iTerm2, and otherwise in a new window. */
export const iterm2Backend = (): Plugin => ({
  name: 'backend-iterm2',
  apply(swarm) {
    const { fs, env } = swarm.system
    // tmux keeps the session id of whichever pane started its server.
    const user = env.TERM_PROGRAM === 'iTerm.app' && !env.TMUX ? env.ITERM_SESSION_ID?.split(':')[1] : undefined
    const run: RunScript = (request) =>
      scriptRunner(withProjectLast(fs, swarm.secrets.scrub(env), swarm.paths.root))(request)
    const open = createLayout(run, user)
    return paneBackend({
      name: 'iterm2',
      isCurrent: () => user !== undefined,
      check: async () => void (await run({ verb: 'check' })),
      open: ({ member, argv }) => open(member.name, argv.map(plain).join(' ')),
    }).apply(swarm)
  },
})

/** iTerm2 expands a command in ways that no quoting prevents. */
function plain(path: string): string {
  if (/^[\w/.+-]+$/.test(path)) return path
  throw new SwarmError('ITERM2', `iTerm2 can't run ${path}. Set TMPDIR to a folder with a plain name, such as /tmp.`)
}
