import fs from 'node:fs'
import { join } from 'node:path'

/**
 * Puts a project in a stand-in for iTerm2, which needs tmux. The user's session and tab are both `USER`.
 * `error` fails every Apple event, `openError` those that open a pane, and `room` is how many panes fit in a tab.
 */
export function installIterm2(project, { error, openError, room = 99 } = {}) {
  const { top, env } = project
  const file = join(top, 'iterm2.json')
  const user = { id: 'USER', window: 'USER', tab: 'USER', name: 'shell' }
  const own = { PATH: env.PATH, HOME: env.HOME, LANG: env.LANG, TMUX_TMPDIR: env.TMUX_TMPDIR }
  project.write(file, JSON.stringify({ error, openError, room, env: own, sessions: [user], shownTab: 'USER' }))
  Object.assign(env, {
    PATH: `${join(top, 'iterm2-bin')}:${env.PATH}`,
    TERM_PROGRAM: 'iTerm.app',
    ITERM_SESSION_ID: 'w0t0p0:USER',
  })
  const words = [process.execPath, join(import.meta.dirname, 'osascript.mjs'), file]
  const quoted = words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`)
  project.write(join(top, 'iterm2-bin/osascript'), `#!/bin/sh\nexec ${quoted.join(' ')} "$@"\n`, 0o755)

  const tmux = (...args) => project.run('tmux', '-L', 'iterm2', ...args).stdout
  const state = () => JSON.parse(fs.readFileSync(file, 'utf8'))
  const target = (name) => `=${state().sessions.findLast((session) => session.name === name).id}:`
  return {
    state,
    sessions() {
      const live = new Set(['USER', ...tmux('list-sessions', '-F', '#S').split('\n')])
      return state().sessions.filter(({ id }) => live.has(id))
    },
    screen: (name) => tmux('capture-pane', '-p', '-t', target(name)),
    type: (name, line) => tmux('send-keys', '-t', target(name), '-l', `${line}\r`),
    close: (name) => tmux('kill-session', '-t', target(name)),
  }
}
