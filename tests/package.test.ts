import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { call, say } from 'swarmup/testing'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { bundle, copyOutside, installTarball } from './support/packed.js'
import { createProject, REPO, scratch, until } from './support/project.js'

/** Plugins that are built as a stranger's packages: each one's folder, and the function that it exports. */
const OUTSIDE = { tasks: 'taskList', 'memory-team': 'teamMemory', 'approval-web': 'approvalWeb' }
const THEIR_LIBRARIES = [
  'hono',
  '@hono/node-server',
  'preact',
  'js-yaml',
  '@types/js-yaml',
  'marked',
  'get-east-asian-width',
]

const installed = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'swarm-')))
const outside = join(installed, 'outside')
let bin

// The `swarm` command has the standard verbs already, so a package adds its own copies under other names.
const entryOf = (name, factory) => `import type { Plugin, Verb } from 'swarmup'
import { ${factory} } from './plugins/${name}/index.js'
import * as verbs from './plugins/${name}/verbs.js'

export default (given: Parameters<typeof ${factory}>[0]): Plugin[] => [
  ${factory}(given),
  {
    name: '${name}-verbs',
    apply({ commands }) {
      const all: Verb[] = Object.values(verbs).flat()
      for (const verb of all) commands.add({ ...verb, name: 'outside-' + verb.name })
    },
  },
]`

beforeAll(async () => {
  bin = await installTarball(installed)
  copyOutside(Object.keys(OUTSIDE), THEIR_LIBRARIES, outside)
  for (const [name, factory] of Object.entries(OUTSIDE))
    fs.writeFileSync(join(outside, `${name}.ts`), entryOf(name, factory))
})
afterAll(() => fs.rmSync(installed, { recursive: true, force: true }))

/** A project whose `swarm` is the tarball's. */
async function projectOnTarball(config) {
  const project = await createProject(config)
  fs.symlinkSync(join(installed, 'node_modules'), project.path('node_modules'))
  const how = { cwd: project.dir, env: project.env, extendEnv: false, stdin: 'ignore', all: true }
  return { project, swarm: (...args) => execa(process.execPath, [bin, ...args], how) }
}

async function buildPackage(name) {
  const dir = join(installed, 'node_modules', `outside-${name}`)
  await bundle(outside, { index: `${name}.ts` }, dir)
  fs.writeFileSync(join(dir, 'package.json'), JSON.stringify({ type: 'module', exports: './index.js' }))
  if (name !== 'approval-web') return
  const page = join(outside, 'plugins/approval-web/page')
  const tsconfig = join(page, 'tsconfig.json')
  await bundle(outside, { page: join(page, 'main.tsx') }, join(dir, 'web'), { platform: 'browser', tsconfig })
  fs.copyFileSync(join(page, 'page.css'), join(dir, 'web/page.css'))
}

test('the tarball runs a team outside the checkout with only its dependencies', async () => {
  const { swarm } = await projectOnTarball()

  expect((await swarm('up', 'Go')).stdout).toContain('Done.')
})

test("the tarball's types find a plugin's typo, and are all that the outside packages need", async () => {
  fs.writeFileSync(
    join(installed, 'plugin.mts'),
    `import type { Plugin } from 'swarmup'
    import 'swarmup/plugins'
    import 'swarmup/testing'
    export const plugin: Plugin = { name: 'a', apply: (swarm) => swarm.hooks.onPermissionRequest.tap('a', (request) => void request.pathz) }`,
  )
  const tsc = (...args) => execa(join(REPO, 'node_modules/.bin/tsc'), args, { cwd: installed, reject: false })

  const [typo, packages] = await Promise.all([
    tsc('--noEmit', '--strict', '--module', 'nodenext', 'plugin.mts'),
    tsc('-p', outside),
  ])

  expect(typo.stdout.split('\n')).toEqual([expect.stringContaining("Did you mean 'paths'?")])
  expect([packages.stdout, packages.exitCode]).toEqual(['', 0])
})

// Their own tests run with the rest, from the fixture's folder.
test("the first release's example programs compile against the tarball", async () => {
  const dir = join(installed, 'release-1')
  fs.cpSync(join(REPO, 'tests/fixtures/release-1'), dir, { recursive: true })
  fs.writeFileSync(join(dir, 'package.json'), '{ "type": "module" }')
  const programs = fs.readdirSync(dir, { recursive: true }).filter((path) => /(?<!\.test)\.ts$/.test(path))

  const { stdout, exitCode } = await execa(
    join(REPO, 'node_modules/.bin/tsc'),
    ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', ...programs],
    { cwd: dir, reject: false },
  )

  expect(programs).toContain('plugins/two-people.ts')
  expect([stdout, exitCode]).toEqual(['', 0])
})

test('the tarball has no script that npm runs at install, and a notice for each bundled package', () => {
  const { scripts } = JSON.parse(fs.readFileSync(join(REPO, 'package.json'), 'utf8'))
  const notices = fs.readFileSync(join(installed, 'node_modules/swarmup/dist/THIRD-PARTY-LICENSES.txt'), 'utf8')

  expect(Object.keys(scripts).filter((name) => /^(prepare|(pre|post)?install)$/.test(name))).toEqual([])
  for (const name of ['@ai-sdk/provider-utils', 'tapable', 'yargs', 'zod'])
    expect(notices).toMatch(new RegExp(`^# ${name}@\\d.*\n\nLicence: .*\n\n[^#]*Copyright`, 'm'))
})

test('tasks, memory and the web page, built as outside packages, run in place of the built-in ones', async () => {
  await Promise.all(Object.keys(OUTSIDE).map(buildPackage))
  const { project, swarm } = await projectOnTarball({
    members: [{ name: 'ann', worktree: true }],
    files: { '.gitignore': 'node_modules\n' },
    scripts: {
      ann: [
        call('TaskClaim', {}),
        call('Bash', { command: "node -e \"fs.writeFileSync('made.txt', 'made')\"" }),
        call('MemoryWrite', { type: 'project', name: 'making', content: 'Node makes the file.' }),
        call('TaskUpdate', { id: '1', status: 'completed' }),
        say('Made it.'),
      ],
    },
    plugins: [
      "tasks({ tasks: [{ subject: 'Make a file', owner: 'ann' }], verify: 'test -f made.txt' })",
      "memory({ dir: 'notes' })",
      'web()',
    ],
  })
  const imports = `import tasks from 'outside-tasks'\nimport memory from 'outside-memory-team'\nimport web from 'outside-approval-web'\n`
  project.write('swarm.config.ts', imports + project.read('swarm.config.ts'))
  project.commit()
  const host = swarm('up', '--stay', '--approvals', 'wait', 'Go')
  let output = ''
  host.all.on('data', (chunk) => (output += chunk))
  host.catch(() => {})
  onTestFinished(() => void host.kill('SIGKILL'))
  await expect.poll(() => output).toContain('token=')
  const link = new URL((await swarm('outside-web')).stdout.match(/http:\S+/)[0])
  const web = (path, init) => fetch(new URL(path + link.search, link), init)

  const pending = join(project.state, 'permissions/pending')
  const request = await until(
    () => fs.existsSync(pending) && fs.readdirSync(pending).find((name) => name.endsWith('.json')),
  )
  const answered = await web(`/api/requests/${request.replace('.json', '')}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: link.origin },
    body: '{ "approved": true }',
  })
  expect(answered.status).toBe(200)
  await expect.poll(() => output).toContain('Made it.')

  const ownScript = fs.readFileSync(join(installed, 'node_modules/outside-approval-web/web/page.js'), 'utf8')
  expect(await (await web('/page.js')).text()).toBe(ownScript)
  await swarm('down')
  expect((await swarm('outside-tasks')).stdout).toMatch(/completed.*Make a file|Make a file.*completed/)
  // The built-in worktrees plugin found the outside task list, and landed the task's work.
  expect(project.git('log', '--format=%s', 'swarm/crew/all', '--', 'made.txt')).toContain('Make a file')
  await swarm('merge')
  expect((await swarm('outside-memory', 'show', 'making')).stdout).toContain('Node makes the file.')
  expect(project.exists('notes/shared_making.md')).toBe(true)
})

test('the demo mends the example’s test with no terminal, says what is scripted, and leaves the clone alone', async () => {
  const top = scratch()
  const env = { PATH: process.env.PATH, HOME: top, TMPDIR: top }

  const { all } = await execa(process.execPath, ['scripts/demo.mjs'], { cwd: REPO, env, extendEnv: false, all: true })

  expect(all).toMatch(/The model is scripted.*its test passes.*Done\..*--model/s)
  expect(fs.readFileSync(join(REPO, 'examples/broken-cart/cart.mjs'), 'utf8')).not.toContain('quantity')
})
