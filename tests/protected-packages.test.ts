import fs from 'node:fs'
import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { needs } from './support/needs.js'
import { createProject } from './support/project.js'

const STORE = 'node_modules/.pnpm/rules@1/node_modules'
const files = {
  '.gitignore': 'node_modules\n',
  [`${STORE}/rules/package.json`]: '{"type":"module","exports":"./index.js","dependencies":{"base":"1"}}',
  [`${STORE}/rules/index.js`]: "import 'base'",
  [`${STORE}/base/index.js`]: "require('./data.json')",
  [`${STORE}/base/data.json`]: '[]',
  'packages/own/package.json': '{"main":"index.ts"}',
  'packages/own/index.ts': 'export const own: number = 1',
  'node_modules/swarmup/package.json': '{}',
  'node_modules/other/index.js': '',
  'team/more.ts': "import 'rules'\nimport 'own'",
}

async function projectWith(plugins: string[], lead: unknown[], more = {}) {
  const project = await createProject({ files: { ...files, ...more }, mode: 'acceptEdits', plugins, scripts: { lead } })
  fs.symlinkSync(project.path(`${STORE}/rules`), project.path('node_modules/rules'))
  fs.symlinkSync('../packages/own', project.path('node_modules/own'))
  const config = project.path('swarm.config.ts')
  fs.writeFileSync(config, `import './team/more'\n${fs.readFileSync(config, 'utf8')}`)
  return project
}

test('a change to a package that the config loads, or a file that would shadow one, needs a person', async () => {
  const guarded = [
    'node_modules/rules/new.json',
    `${STORE}/base/new.js`,
    `${STORE}/base.js`,
    'packages/own/new.json',
    'node_modules/swarmup/new.js',
    'team/node_modules/rules/index.js',
    'team/more.js',
  ]
  const free = ['node_modules/other/new.js', 'team/notes.js']
  const project = await projectWith(
    ["p.permissionRules({ allow: ['Bash'] })"],
    [
      ...[...guarded, ...free].map((file_path) => call('Write', { file_path, content: 'x' })),
      ...[`echo 1 > ${STORE}/base/data.json`, 'rm node_modules/rules', 'rm -rf node_modules'].map((command) =>
        call('Bash', { command }),
      ),
    ],
  )

  await project.swarm('up', 'Go')

  expect([...guarded, ...free].filter((file) => project.exists(file))).toEqual(free)
  expect(fs.readFileSync(project.path(`${STORE}/base/data.json`), 'utf8')).toBe('[]')
  expect(project.exists('node_modules/rules')).toBe(true)
})

test('in the sandbox a script can not change them either, and is told why', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg', 'git')
  const script = `echo 1 > packages/own/index.ts; echo 1 > ${STORE}/base/data.json; rm node_modules/rules; mv node_modules old
    mkdir -p node_modules/.vite-temp && echo 1 > node_modules/.vite-temp/x && touch cached; touch ran; exit 1`
  const project = await projectWith(
    ['p.sandbox()', "p.permissionRules({ allow: ['Bash'] })"],
    [call('Bash', { command: 'sh install.sh' })],
    { 'install.sh': script },
  )

  const { stdout } = await project.swarm('up', 'Go', '--json')

  expect(['ran', 'cached', 'node_modules/rules', 'old'].map((file) => project.exists(file))).toEqual([
    true,
    true,
    true,
    false,
  ])
  for (const file of ['packages/own/index.ts', `${STORE}/base/data.json`])
    expect(fs.readFileSync(project.path(file), 'utf8')).toBe(files[file])
  expect(stdout).toContain('config or policy loads packages from it')
})

test('in the sandbox, npm ci runs in a worktree', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg', 'git', 'npm')
  const manifest = { name: 'app', dependencies: { own: 'file:packages/own' } }
  const packages = { '': manifest, 'node_modules/own': { resolved: 'packages/own', link: true }, 'packages/own': {} }
  const project = await createProject({
    files: {
      ...files,
      'package.json': JSON.stringify(manifest),
      'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages }),
    },
    mode: 'acceptEdits',
    members: [{ name: 'coder', worktree: true, prompt: 'Install' }],
    plugins: ['p.worktrees()', 'p.sandbox()', "p.permissionRules({ allow: ['Bash'] })"],
    scripts: {
      coder: [call('Bash', { command: 'npm ci --offline --no-audit && echo "installed:$(ls node_modules)"' })],
    },
  })

  project.commit()

  await project.up('Go')

  expect(project.model.results('coder')[0]).toContain('installed:own')
})
