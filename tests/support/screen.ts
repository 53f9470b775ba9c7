import { BIN, until } from './project.js'

/** Runs `swarm ARGS` in a real terminal, on the project's private tmux server. A shell stays when it exits. */
export function openScreen(project, args, { columns = 100, rows = 40, name = 'screen' } = {}) {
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
    'trap : INT; "$@"; echo "EXIT $?"; exec sh',
    'sh',
    process.execPath,
    BIN,
    ...args,
  )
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
