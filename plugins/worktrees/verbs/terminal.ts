import fs from 'node:fs'
import { execa } from 'execa'
import { printable } from '../../../core/index.js'
import type { Machine } from '../git.js'

export const note = (text: string): void => void process.stderr.write(`${printable(text)}\n`)

/** Starts programs in the user's terminal, as a host can't: a hook or a signing key may prompt there, and Ctrl-C reaches them. */
export const foreground: Machine = {
  secrets: { scrub: (env) => env },
  system: {
    fs,
    env: process.env,
    async run({ argv: [program = '', ...args], cwd, env, signal, onOutput }) {
      const how = {
        cwd,
        env,
        extendEnv: false,
        cancelSignal: signal,
        stdin: 'ignore',
        buffer: false,
        reject: false,
      } as const
      const child = execa(program, args, how)
      for (const name of ['stdout', 'stderr'] as const)
        child[name].setEncoding('utf8').on('data', (text: string) => onOutput(text, name))
      const { code, exitCode } = await child
      return { exitCode: code === 'ENOENT' ? 127 : (exitCode ?? null) }
    },
  },
}
