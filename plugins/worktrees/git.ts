import { SwarmError, type Swarm } from '../../core/index.js'

export interface Git {
  /** Gives what git printed, and throws if it failed. */
  (...args: string[]): Promise<string>
  /** Gives `undefined` if it failed. */
  attempt(...args: string[]): Promise<string | undefined>
}

// These commands run outside the sandbox, in a tree that a model has edited, and nobody is there to answer a prompt.
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'core.safecrlf=false',
  'commit.gpgSign=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'merge.ff=true',
  'merge.verifySignatures=false',
  'rerere.enabled=false',
  'submodule.recurse=false',
]
const LIMIT_MS = 600_000

/** Runs git in a folder. Its commits are made in `author`'s name. */
export function gitIn({ system, secrets }: Swarm, cwd: string, author: string, more: Record<string, string> = {}): Git {
  const email = 'swarm@localhost'
  const identity = {
    GIT_AUTHOR_NAME: author,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: author,
    GIT_COMMITTER_EMAIL: email,
  }
  async function run(args: string[]): Promise<{ stdout: string; stderr: string; exitCode: number | null }> {
    const { GIT_DIR: _, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...env } = secrets.scrub(system.env)
    const settings = SETTINGS.flatMap((setting) => ['-c', setting])
    const output = { stdout: '', stderr: '' }
    const { exitCode } = await system.run({
      argv: ['git', ...settings, ...args],
      cwd,
      env: { ...env, ...identity, ...more, GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'true' },
      signal: AbortSignal.timeout(LIMIT_MS),
      onOutput: (text, stream) => void (output[stream] += text),
    })
    if (exitCode === 127)
      throw new SwarmError(
        'NO_GIT',
        'Worktrees need git, which is not installed. Install it, or remove `worktree: true`.',
      )
    return { ...output, exitCode }
  }
  async function git(...args: string[]): Promise<string> {
    const { stdout, stderr, exitCode } = await run(args)
    if (exitCode === 0) return stdout.trim()
    throw new SwarmError('GIT', `\`git ${args[0]}\` failed in ${cwd}: ${(stderr || stdout).trim().slice(-2000)}`)
  }
  const attempt = (...args: string[]): Promise<string | undefined> =>
    run(args).then(({ stdout, exitCode }) => (exitCode === 0 ? stdout.trim() : undefined))
  return Object.assign(git, { attempt })
}
