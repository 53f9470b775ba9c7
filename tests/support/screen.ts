import { onTestFinished } from 'vitest'
import { BIN, until } from './project.js'

/** Runs `swarm ARGS` in a real terminal, on the project's private tmux server. `EXIT n` shows if it leaves the terminal's settings as they were. */
export function openScreen(project, args, { columns = 100, rows = 40, name = 'screen', env = [] } = {}) {
  const tmux = (...words) => project.run('tmux', '-L', name, ...words).stdout
  tmux(
    'new-session',
    '-d',
    '-x',
    String(columns),
    '-y',
    String(rows),
    'sh',
    '-c',
    'trap : INT; echo BEFORE; was=$(stty -g); "$@"; code=$?; [ "$was" = "$(stty -g)" ] && echo "EXIT $code"; exec sh',
    'sh',
    'env',
    ...env,
    process.execPath,
    BIN,
    ...args,
  )
  // A host whose terminal closes stops in order, and would still be writing when its folder is removed.
  const group = tmux('display', '-p', '#{pane_pid}')
  onTestFinished(() => void (group && project.run('kill', '-KILL', '--', `-${group}`)))
  const text = () => tmux('capture-pane', '-p', '-J', '-t', '%0')
  return {
    tmux,
    text,
    shows: (part) =>
      until(() => (typeof part === 'string' ? text().includes(part) : part.test(text()))).catch(() =>
        Promise.reject(new Error(`No ${part} in:\n${text()}`)),
      ),
    type: (words) => tmux('send-keys', '-t', '%0', '-l', words),
    press: (...keys) => tmux('send-keys', '-t', '%0', ...keys),
  }
}
