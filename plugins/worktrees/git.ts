import { join } from 'node:path'
import { awakeTimer, SwarmError, type Swarm } from '../../core/index.js'
import { withProjectLast } from '../../lib/path-outside.js'
import { entriesOf } from './staging.js'

type Variables = Record<string, string>

interface Outcome {
  stdout: string
  stderr: string
  exitCode: number | null
}

export interface Git {
  /** Gives what git printed, and throws if it failed. */
  (...args: string[]): Promise<string>
  /** Gives `undefined` if it failed. */
  attempt(...args: string[]): Promise<string | undefined>
  run(...args: string[]): Promise<Outcome>
  /** The same, with more variables. */
  with(env: Variables): Git
  folder: string
}

// These commands run outside the sandbox, in a tree that a model has edited, and nobody is there to answer a prompt.
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.quotePath=false',
  'core.safecrlf=false',
  'commit.gpgSign=false',
  'gc.auto=0',
  'log.showSignature=false',
  'maintenance.auto=false',
  'merge.ff=true',
  'merge.verifySignatures=false',
  'rerere.enabled=false',
  'submodule.recurse=false',
]
const LIMIT_MS = 600_000

const EMAIL = 'swarm@localhost'
/** These would point git at another repository. */
const PLACES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|CONFIG)$/
const RUNS_NO_HOOK =
  /^(rev-parse|rev-list|log|merge-base|merge-tree|commit-tree|diff-tree|ls-files|ls-tree|show-ref|config)$/

/** What starts git's process. A `Swarm` is one. */
export interface Machine {
  system: Pick<Swarm['system'], 'fs' | 'env' | 'run'>
  secrets: { scrub(env: Swarm['system']['env']): Swarm['system']['env'] }
  paths?: { root: string }
}

/** Runs git for the team: with no hook, prompt or signature, and for a limited time. Its commits are made in `author`'s name. */
export function gitIn(machine: Machine, folder: string, author: string, more: Variables = {}): Git {
  const own = {
    GIT_AUTHOR_NAME: author,
    GIT_AUTHOR_EMAIL: EMAIL,
    GIT_COMMITTER_NAME: author,
    GIT_COMMITTER_EMAIL: EMAIL,
    GIT_TERMINAL_PROMPT: '0',
    GIT_EDITOR: 'true',
    SWARM_FALSE: 'false',
  }
  async function run(args: string[], env: Variables): Promise<Outcome> {
    const settings = SETTINGS.flatMap((setting) => ['-c', setting])
    if (!RUNS_NO_HOOK.test(args[0] ?? '') && (await hasConfigHooks(machine)))
      settings.push(...(await hooksOff(git.with(env))))
    const limit = new AbortController()
    const cancelLimit = awakeTimer(LIMIT_MS, () => limit.abort())
    return start(machine, folder, [...settings, ...args], env, limit.signal).finally(cancelLimit)
  }
  const git = gitOf(folder, run, { ...own, ...more })
  return git
}

/** Runs git as the user would: in their name, and with their settings and hooks. */
export const gitAsUser = (machine: Machine, folder: string): Git =>
  gitOf(folder, (args, env) => start(machine, folder, args, env, new AbortController().signal), {
    GIT_OPTIONAL_LOCKS: '0',
  })

const versions = new WeakMap<Machine['system'], Promise<Outcome>>()

/** They came with git 2.54. To ask once saves an older git a process before each step. */
async function hasConfigHooks(machine: Machine): Promise<boolean> {
  const asked = versions.get(machine.system) ?? start(machine, '/', ['version'], {}, new AbortController().signal)
  versions.set(machine.system, asked)
  const { stdout } = await asked.catch(() => ({ stdout: '' }))
  return !/^git version 2\.([0-4]?\d|5[0-2])\./.test(stdout)
}

/** Hooks in git's config ignore `core.hooksPath`. Each is turned off by its name. */
async function hooksOff(git: Git): Promise<string[]> {
  const keys = await git.attempt('config', '-z', '--name-only', '--get-regexp', String.raw`^hook\..*\.event$`)
  return entriesOf(keys ?? '').map((key) => `--config-env=${key.replace(/event$/, 'enabled')}=SWARM_FALSE`)
}

/** `folder` is the top of a checkout. Left to search, git would take an enclosing repository for one that is gone. */
async function start(
  { system, secrets, paths }: Machine,
  folder: string,
  args: string[],
  more: Variables,
  signal: AbortSignal,
): Promise<Outcome> {
  const env = Object.fromEntries(Object.entries(secrets.scrub(system.env)).filter(([name]) => !PLACES.test(name)))
  const output = { stdout: '', stderr: '' }
  const { exitCode } = await system.run({
    argv: ['git', ...args],
    cwd: folder,
    env: {
      ...(paths ? withProjectLast(system.fs, env, paths.root) : env),
      ...more,
      GIT_DIR: join(folder, '.git'),
      GIT_WORK_TREE: folder,
    },
    signal,
    onOutput: (text, stream) => void (output[stream] += text),
  })
  if (exitCode === 127)
    throw new SwarmError(
      'NO_GIT',
      'Worktrees need git, which is not installed. Install it, or remove `worktree: true`.',
    )
  return { ...output, exitCode }
}

function gitOf(folder: string, runWith: (args: string[], env: Variables) => Promise<Outcome>, env: Variables): Git {
  const run = (...args: string[]): Promise<Outcome> => runWith(args, env)
  async function git(...args: string[]): Promise<string> {
    const { stdout, stderr, exitCode } = await run(...args)
    if (exitCode === 0) return stdout.trimEnd()
    throw new SwarmError('GIT', `\`git ${args[0]}\` failed in ${folder}: ${(stderr || stdout).trim().slice(-2000)}`)
  }
  const attempt = (...args: string[]): Promise<string | undefined> =>
    run(...args).then(({ stdout, exitCode }) => (exitCode === 0 ? stdout.trimEnd() : undefined))
  const withEnv = (more: Variables): Git => gitOf(folder, runWith, { ...env, ...more })
  return Object.assign(git, { folder, attempt, run, with: withEnv })
}

export const isOurs = (email: string | undefined): boolean => email === EMAIL

export const commitOf = (git: Git, ref: string): Promise<string | undefined> =>
  git.attempt('rev-parse', '-q', '--verify', `${ref}^{commit}`)

export const isAncestor = async (git: Git, commit: string, of: string): Promise<boolean> =>
  (await git.attempt('merge-base', '--is-ancestor', commit, of)) !== undefined
