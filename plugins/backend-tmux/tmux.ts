import { SwarmError } from '../../core/index.js'

export type Tmux = (...args: string[]) => Promise<string>

const LIMIT_MS = 10_000

/** Talks to the server named `socket`, or without one to the server that `$TMUX` names. */
export const tmuxClient =
  (env: Record<string, string>, socket?: string): Tmux =>
  async (...args) => {
    const { execa } = await import('execa')
    const how = { env, extendEnv: false, cwd: '/', stdin: 'ignore', reject: false, timeout: LIMIT_MS } as const
    const { failed, code, stdout, stderr, shortMessage } = await execa(
      'tmux',
      [...(socket ? ['-L', socket] : []), ...args],
      how,
    )
    if (code === 'ENOENT')
      throw new SwarmError(
        'NO_TMUX',
        'tmux is not installed. Install it (`apt install tmux`, `brew install tmux`), or use the in-process backend.',
      )
    if (failed) throw new SwarmError('TMUX', `tmux ${args[0]} failed: ${stderr || shortMessage}`)
    return stdout
  }
