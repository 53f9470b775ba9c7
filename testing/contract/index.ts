export interface ContractProject {
  /** A git repository, with its config committed. */
  dir: string
  /** A folder beside it, which goes when the case ends. */
  scratch: string
  /** The whole environment of `swarm`. `prepare` may add to it. */
  env: Record<string, string>
  /** The built `swarm` command, to run with Node. */
  bin: string
}

export interface ContractOptions {
  /** What `backend` says in a config. */
  backend: string
  /** The path of a module whose default export is the list of plugins to add. */
  plugins?: string
  /** Added to a clean environment. */
  env?: Record<string, string>
  /** Starts what the backend needs, before each case. */
  prepare?(project: ContractProject): (() => unknown) | void | Promise<(() => unknown) | void>
  /** Adds the case for `sandbox()`, which needs its programs installed. */
  sandbox?: boolean
}

export interface ContractCase {
  name: string
  /** Rejects if the backend breaks the contract. */
  run(): Promise<void>
}

const NAMES = {
  mail: 'mail and reports arrive whole and in order, up to 1 MiB',
  hooks: 'the five hooks run once, in the host, and a plan binds',
  approvals: 'rules, modes and a person decide, and the audit log says so',
  settings: 'a member has its spec, key, environment and tool limits, and its commands have no key',
  stop: 'an interrupt ends a turn, and a stop ends a command that ignores SIGTERM',
  resume: 'after kill -9 of the host nothing is left, lost or run twice',
  background: 'a background command can be stopped, and its end wakes its member',
  sandbox: 'the sandbox contains commands, and asks before a connection',
}

/** The tests that every backend must pass, for any test runner. Each drives the built `swarm` in a scratch project. */
export const backendContract = (options: ContractOptions): ContractCase[] =>
  (Object.keys(NAMES) as (keyof typeof NAMES)[])
    .filter((key) => key !== 'sandbox' || options.sandbox)
    .map((key) => ({ name: NAMES[key], run: async () => (await import('./run.js')).runCase(key, options) }))
