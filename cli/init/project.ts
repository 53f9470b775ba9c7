import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { execa } from 'execa'
import * as z from 'zod'

/** The folder that `swarm init` looks at. */
export interface Project {
  env: NodeJS.ProcessEnv
  /** Whether a member will find this file at the top of its workspace. */
  has(name: string): boolean
  /** A file's text, or nothing if it can't be read. */
  read(path: string): string
  /** What a program prints, or nothing if it fails or is missing. */
  ask(program: string, ...args: string[]): Promise<string>
}

export function openProject(dir: string, env: NodeJS.ProcessEnv, files: string[]): Project {
  return {
    env,
    has: (name) => files.includes(name),
    read(path) {
      try {
        return new TextDecoder().decode(readFileSync(resolve(dir, path)))
      } catch {
        return ''
      }
    },
    async ask(program, ...args) {
      // Otherwise Corepack and Go would download the version that the project names.
      const offline = { ...env, COREPACK_ENABLE_NETWORK: '0', GOTOOLCHAIN: 'local' }
      const how = { cwd: dir, env: offline, extendEnv: false, stdin: 'ignore', reject: false, timeout: 10_000 } as const
      const { failed, stdout } = await execa(program, args, how)
      return failed ? '' : stdout
    },
  }
}

const strings = z.record(z.string(), z.string()).catch({})
const manifest = z.object({
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  packageManager: z.string().catch(''),
})

/** The project's package.json. One that is missing or broken counts as empty. */
export function manifestOf(project: Project): z.output<typeof manifest> {
  try {
    return manifest.parse(JSON.parse(project.read('package.json')))
  } catch {
    return manifest.parse({})
  }
}
