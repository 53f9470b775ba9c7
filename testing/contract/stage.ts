import { execFile } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import { createRequire } from 'node:module'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { configText, type Source } from './config.js'
import { PATIENCE_MS, startHost, type Host } from './host.js'
import type { ContractOptions, ContractProject } from './index.js'

/** One case's project. A member may run in another checkout, so a case never looks at the project's files. */
export interface Stage extends ContractProject {
  backend: string
  /** Commits the config, and prepares the backend. */
  configure(source: Source): Promise<void>
  up(...args: string[]): Host
  /** Gives what the command prints, and rejects if it fails. */
  swarm(...args: string[]): Promise<string>
  /** The lines of a file in `$CONTRACT_NOTES`, which is outside every checkout. */
  notes(name: string): string[]
  /** Gives the URL of a loopback server. */
  serve(listener: RequestListener): Promise<string>
}

export function createStage(options: ContractOptions, onClose: (cleanUp: () => unknown) => void): Stage {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'swarm-')))
  onClose(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }))
  const folder = (name: string): string => {
    fs.mkdirSync(join(scratch, name))
    return join(scratch, name)
  }
  const [dir, notes] = [folder('project'), folder('notes')]
  const env: Record<string, string> = {
    PATH: process.env.PATH ?? '',
    LANG: 'C.UTF-8',
    HOME: folder('home'),
    SWARM_HOME: join(scratch, 'state'),
    TMPDIR: scratch,
    TMUX_TMPDIR: scratch,
    CONTRACT_NOTES: notes,
    ...options.env,
  }
  const bin = join(createRequire(import.meta.url).resolve('swarmup/package.json'), '../dist/swarm.js')
  const project = { dir, scratch, env, bin }
  const run = async (program: string, ...args: string[]): Promise<string> =>
    (await promisify(execFile)(program, args, { cwd: dir, env, timeout: PATIENCE_MS })).stdout

  return {
    ...project,
    backend: options.backend,
    async configure(source) {
      fs.writeFileSync(join(dir, 'swarm.config.ts'), configText(options, source))
      fs.writeFileSync(join(scratch, 'home/.gitconfig'), '[user]\nname = test\nemail = test@example.com\n')
      for (const line of ['init -q', 'add -A', 'commit -qm Start']) await run('git', ...line.split(' '))
      const cleanUp = await options.prepare?.(project)
      if (cleanUp) onClose(cleanUp)
    },
    up(...args) {
      const host = startHost(project, args)
      onClose(() => host.kill('SIGTERM'))
      return host
    },
    swarm: (...args) => run(process.execPath, bin, ...args),
    notes: (name) => fs.readFileSync(join(notes, name), { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1),
    async serve(listener) {
      const server = createServer(listener)
      await once(server.listen(0, '127.0.0.1'), 'listening')
      onClose(() => server.close().closeAllConnections())
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    },
  }
}
