import type { FileSystem, System } from '../core/index.js'

/** Text is the output of a command that succeeds. */
export type CommandOutcome = string | { output?: string; exitCode?: number }

export interface CommandCall {
  /** The shell line, or the program and its arguments joined by spaces. */
  line: string
  cwd: string
  env: Record<string, string | undefined>
  signal: AbortSignal
}

/** By exact line, or one function for all. */
export type ScriptedCommands =
  | Record<string, CommandOutcome | ((call: CommandCall) => CommandOutcome | Promise<CommandOutcome>)>
  | ((call: CommandCall) => CommandOutcome | Promise<CommandOutcome>)

interface Parts {
  fs: FileSystem
  env: System['env']
  commands: ScriptedCommands
  pages: Record<string, string>
  ran: string[]
}

/** A system with no disk, network or process. */
export const scriptedSystem = ({ fs, env, commands, pages, ran }: Parts): System => ({
  fs,
  env,
  identify: async () => 'test',
  fetch: async (url) =>
    Object.hasOwn(pages, String(url)) ? new Response(pages[String(url)]) : new Response('Not found', { status: 404 }),
  async run({ argv, cwd, env: commandEnv, signal, onOutput }) {
    const line = argv.length === 3 && argv[1] === '-c' ? (argv[2] ?? '') : argv.join(' ')
    ran.push(line)
    const script = typeof commands === 'function' ? commands : new Map(Object.entries(commands)).get(line)
    const killed = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)))
    const outcome = await Promise.race([
      typeof script === 'function' ? script({ line, cwd, env: commandEnv, signal }) : script,
      killed,
    ])
    if (signal.aborted) return { exitCode: null }
    const { output = '', exitCode = 0 } =
      typeof outcome === 'string'
        ? { output: outcome }
        : (outcome ?? { output: `${line}: not scripted`, exitCode: 127 })
    onOutput(output, 'stdout')
    return { exitCode }
  },
})
