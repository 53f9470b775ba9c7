import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { execa, execaSync } from 'execa'
import { expect, onTestFinished } from 'vitest'
import { modelServer } from './model-server.js'

export const REPO = resolve(import.meta.dirname, '../..')
export const BIN = join(REPO, 'dist/swarm.js')
export const KEY = 'made-up-key-for-tests-0001'

/** A folder that goes when the test ends. */
export function scratch() {
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'swarm-')))
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 10 }))
  return dir
}

export const isAlive = (pid) =>
  /^[^Z]/.test(execaSync('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false }).stdout.trim())

/** Waits for a truthy value, and returns it. */
export async function until(probe) {
  let value
  await expect.poll(async () => Boolean((value = await probe())), { message: String(probe) }).toBe(true)
  return value
}

/**
 * A scratch project for the built `swarm`, with its own home, tmux sockets and scripted model server, and a clean environment.
 * `plugins` is source text, in which `p` is `swarmup/plugins`.
 */
export async function createProject({ files = {}, scripts, maxChars, folder = 'project', ...config } = {}) {
  const top = scratch()
  const dir = join(top, folder)
  const model = await modelServer(scripts, { maxChars })
  const who = { NAME: 'test', EMAIL: 'test@example.com' }
  const env = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    HOME: join(top, 'home'),
    SWARM_HOME: join(top, 'state'),
    TMUX_TMPDIR: top,
    TMPDIR: top,
    TEST_KEY: KEY,
    ...Object.fromEntries(
      ['AUTHOR', 'COMMITTER'].flatMap((role) =>
        Object.entries(who).map(([key, value]) => [`GIT_${role}_${key}`, value]),
      ),
    ),
  }
  const how = { cwd: dir, env, extendEnv: false, reject: false, all: true, stdin: 'ignore' }
  const children = []
  for (const path of [dir, env.HOME]) fs.mkdirSync(path, { recursive: true })
  onTestFinished(async () => {
    for (const child of children) child.kill('SIGKILL')
    const sockets = join(top, `tmux-${process.getuid()}`)
    for (const name of fs.existsSync(sockets) ? fs.readdirSync(sockets) : [])
      project.run('tmux', '-S', join(sockets, name), 'kill-server')
  })

  const project = {
    top,
    dir,
    env,
    model,
    state: join(env.SWARM_HOME, 'teams/crew'),
    path: (path) => resolve(dir, path),
    exists: (path) => fs.existsSync(project.path(path)),
    read: (path) => (project.exists(path) ? fs.readFileSync(project.path(path), 'utf8') : undefined),
    write(path, content, mode) {
      fs.mkdirSync(dirname(project.path(path)), { recursive: true })
      fs.writeFileSync(project.path(path), content, { mode })
    },
    run: (program, ...args) => execaSync(program, args, how),
    git: (...args) => project.run('git', ...args).stdout,
    commit() {
      for (const args of [
        ['init', '-qb', 'main'],
        ['add', '-A'],
        ['commit', '-qm', 'Work'],
      ])
        project.git(...args)
    },
    configure({ plugins = [], ...team } = {}) {
      const local = `{ baseURL: '${model.url}', apiKey: process.env.TEST_KEY }`
      const keys = JSON.stringify({ name: 'crew', model: 'local/scripted', ...team })
      project.write(
        'swarm.config.ts',
        `import * as p from 'swarmup/plugins'\nexport default { ...${keys}, plugins: [p.modelAgent({ providers: { local: ${local} } }), ${plugins}] }\n`,
      )
    },
    /** The running command, which can be awaited. `output()` is what it has printed so far. */
    start(args, options) {
      const child = execa(process.execPath, [BIN, ...args], { ...how, ...options })
      let output = ''
      child.all?.on('data', (chunk) => (output += chunk))
      children.push(child)
      return Object.assign(child, { output: () => output })
    },
    swarm: (...args) => project.start(args),
    json: async (...args) => JSON.parse((await project.swarm(...args, '--json')).stdout),
    async up(...args) {
      const { exitCode, stdout, all } = await project.swarm('up', '--json', ...args)
      expect(stdout, all).toContain('"type":"result"')
      const events = stdout.split('\n').map((line) => JSON.parse(line))
      return { ...events.at(-1), exitCode, events }
    },
  }
  for (const [path, content] of Object.entries(files)) project.write(path, content)
  project.configure(config)
  return project
}
