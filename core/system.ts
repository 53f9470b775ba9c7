import type * as nodeFs from 'node:fs'
import type { Readable } from 'node:stream'

/** The part of `node:fs` that swarmup and its plugins use. memfs has all of it. */
export type FileSystem = Pick<
  typeof nodeFs,
  | 'appendFileSync'
  | 'chmodSync'
  | 'closeSync'
  | 'existsSync'
  | 'fstatSync'
  | 'linkSync'
  | 'lstatSync'
  | 'mkdirSync'
  | 'openSync'
  | 'readFileSync'
  | 'readSync'
  | 'readdirSync'
  | 'readlinkSync'
  | 'realpathSync'
  | 'renameSync'
  | 'rmSync'
  | 'statSync'
  | 'symlinkSync'
  | 'truncateSync'
  | 'writeFileSync'
  | 'promises'
>

export type Env = Record<string, string | undefined>

export interface ProcessRequest {
  argv: string[]
  cwd: string
  /** The whole environment: nothing is inherited. */
  env: Env
  stdin?: Readable
  /** Lets the program open `/dev/stdout` and `/dev/stderr`, as scripts do. It costs a few milliseconds. */
  realPipes?: boolean
  /** Ends the process and its children, also those that it left running when it exited. */
  signal: AbortSignal
  onOutput(text: string, stream: 'stdout' | 'stderr'): void
}

export interface ProcessExit {
  /** `null` if a signal ended it. */
  exitCode: number | null
  /** Present if it left children running. Resolves when they are gone. */
  leftovers?: Promise<void>
}

/** Everything outside the program that a team touches. Tests replace it. */
export interface System {
  fs: FileSystem
  env: Env
  fetch(url: string | URL, init?: RequestInit): Promise<Response>
  /** Runs a program that can't outlive this process. Resolves when it exits. */
  run(request: ProcessRequest): Promise<ProcessExit>
  /** A text that tells a live process from any other that had or will have its pid. */
  identify(pid: number): Promise<string | undefined>
}
