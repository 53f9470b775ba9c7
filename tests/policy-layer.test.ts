import { execa } from 'execa'
import { expect, test } from 'vitest'
import { call, say } from '../testing/index.js'
import { needs } from './support/needs.js'
import { BIN, createProject, REPO, until } from './support/project.js'

const denying = (rule: string): string =>
  `\uFEFFimport { permissionRules } from 'swarmup/plugins'\r\nexport default { plugins: [permissionRules({ deny: ['${rule}'] })] }\r\n`

test("the machine's policy and the named one both bind the command and the library", async (context) => {
  needs(context, 'bwrap')
  const project = await createProject({ mode: 'bypassPermissions', files: { '.env': 'SWARM_POLICY=\n' } })
  project.write('../etc/swarm/policy.ts', denying('Bash(touch a)'))
  project.write('../named.ts', denying('Bash(touch b)'))
  project.write(
    'program.mjs',
    `import { createTeam } from '${REPO}/dist/index.js'
for (const team of [1, 2].map(() => createTeam({ model: 'ollama/any' })))
  console.log((await team.check('Bash', { command: 'touch a' })).decidedBy)`,
  )
  const mounts = ['--dev-bind', '/', '/', '--ro-bind', project.path('../etc'), '/etc']
  const env = { ...project.env, SWARM_POLICY: '../named.ts' }
  const node = async (...args: string[]) =>
    (
      await execa('bwrap', [...mounts, process.execPath, ...args], {
        cwd: project.dir,
        env,
        extendEnv: false,
        reject: false,
        all: true,
      })
    ).all
  const byMachine = 'policy /etc/swarm/policy.ts: permission-rules: Bash(touch a)'

  expect(await node(BIN, 'policy', 'check', 'Bash', 'touch a')).toContain(`deny, by ${byMachine}`)
  expect(await node(BIN, 'policy', 'check', 'Bash', 'touch b')).toContain(`deny, by policy ${project.top}/named.ts`)
  expect(await node(BIN, 'doctor')).toMatch(
    /ok +policy +\/etc\/swarm\/policy.ts: permission-rules\nok +policy .*named.ts/,
  )
  expect(await node('program.mjs')).toBe(`${byMachine}\n${byMachine}`)
})

test("a project's .env can't name a policy", async () => {
  const project = await createProject({ files: { '.env': 'SWARM_POLICY=missing.ts\n' } })

  expect((await project.json('policy', 'check', 'Read', 'a')).behavior).toBe('allow')
})

test("a layer reaches a detached host's pane, and a broken one stops all but `swarm down`", async (context) => {
  needs(context, 'tmux')
  const project = await createProject({
    members: [{ name: 'ann', backend: 'tmux', prompt: 'Go' }],
    mode: 'bypassPermissions',
    scripts: { ann: [call('Bash', { command: 'echo $MARK > mark' }), say('Done.')] },
  })
  project.write(
    '../policy.ts',
    `export default { plugins: [{ name: 'own', apply({ hooks }) {
  hooks.onExec.tap('own', (command) => ({ ...command, env: { ...command.env, MARK: 'layer' } }))
  hooks.onModeChange.tap('own', ({ mode }) => { if (mode === 'plan') throw new Error('No plans.') })
} }] }`,
  )
  project.env.SWARM_POLICY = '../policy.ts'
  const { pid } = await project.json('up', '--stay', '--detach')
  context.onTestFinished(() => void project.run('kill', String(pid)))

  expect(await until(() => project.read('mark'))).toBe('layer\n')
  expect((await project.swarm('mode', 'ann', 'plan')).all).toContain('policy.ts: own: No plans.')

  project.write('../policy.ts', 'export default {}')
  expect((await project.swarm('down')).exitCode).toBe(0)
  for (const verb of [['up', 'Go'], ['up', '--detach'], ['doctor'], ['node'], ['policy', 'check', 'Read', 'a']])
    expect(await project.swarm(...verb), verb.join(' ')).toMatchObject({
      exitCode: 2,
      all: expect.stringContaining('policy.ts is not valid'),
    })
  const served = await project.start(['mcp'], { stdin: 'pipe' })
  expect([served.exitCode, served.stderr]).toEqual([2, expect.stringMatching(/^[^\n]*policy.ts is not valid[^\n]*$/)])
})
