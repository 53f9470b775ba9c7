import { beforeEach, expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { isAlive, until } from '../../tests/support/project.js'
import { vendorProject, VENDORS } from '../../tests/support/vendors.js'

beforeEach((context) => needs(context, 'tests/programs', 'unshare', 'ip', 'socat'))

test('our loop, Gemini CLI and OpenCode share tasks, mail, one policy and one audit log', async () => {
  const names = ['own', 'gemini', 'opencode']
  const job = (name, index) => [
    VENDORS[name].shell('git push origin main'),
    VENDORS[name].shell(`touch ${name}.txt`),
    VENDORS[name].team('SendMessage', { to: names[(index + 1) % 3], text: `Greetings from ${name}` }),
    VENDORS[name].team('TaskUpdate', { id: String(index + 1), status: 'completed' }),
  ]
  const project = await vendorProject({
    // A repo's own settings must not get a command past the policy.
    files: {
      '.gemini/settings.json': '{"tools":{"allowed":["run_shell_command"]}}',
      'opencode.json': '{"permission":{"bash":"allow"}}',
    },
    members: names.map((name) => ({ name, vendor: name === 'own' ? undefined : name })),
    scripts: Object.fromEntries(names.map((name, index) => [name, job(name, index)])),
    plugins: [
      "p.permissionRules({ allow: ['Bash(touch:*)'], deny: ['Bash(git push:*)'] })",
      `p.taskList({ tasks: ${JSON.stringify(names.map((owner) => ({ subject: `Job of ${owner}`, owner })))} })`,
    ],
  })

  const { exitCode, all } = await project.isolated('up')

  expect(exitCode, all).toBe(0)
  const audit = await project.json('audit')
  const { members } = await project.json('status')
  for (const [index, name] of names.entries()) {
    expect(
      audit.filter(({ workerName }) => workerName === name).map(({ input, behavior }) => [input, behavior]),
    ).toEqual([
      [{ command: 'git push origin main' }, 'deny'],
      [{ command: `touch ${name}.txt` }, 'allow'],
    ])
    expect(project.exists(`${name}.txt`)).toBe(true)
    expect(project.told[name]).toContain('The rule Bash(git push:*) denies it')
    expect(project.told[names[(index + 1) % 3]]).toContain(`Greetings from ${name}`)
    expect(members[index + 1].usage.inputTokens).toBeGreaterThan(0)
  }
  expect((await project.json('tasks')).map(({ status }) => status)).toEqual(Array(3).fill('completed'))
})

test.for(['gemini', 'opencode'])(
  '%s asks before an edit, leaves no process after kill -9, and asks again in its loaded session',
  async (vendor) => {
    const { write, shell } = VENDORS[vendor]
    const scripts = { guest: [] }
    const project = await vendorProject({
      files: { 'sub/keep': '' },
      members: [{ name: 'guest', vendor, prompt: 'FIRST JOB' }],
      scripts,
      plugins: ["p.permissionRules({ allow: ['Bash(sh wait.sh)'] })"],
    })
    project.write('wait.sh', 'echo $$ > pid; exec sleep 600')
    scripts.guest.push(
      write(project.path('note.txt'), 'hello\n'),
      shell('sh wait.sh'),
      shell('touch later', project.path('sub')),
    )
    const pending = () => until(async () => (await project.json('approvals'))[0])
    const first = project.isolated('up', '--stay')

    const edit = await pending()
    expect(edit).toMatchObject({
      toolName: 'Edit',
      paths: [project.path('note.txt')],
      detail: expect.stringContaining('+hello'),
    })
    expect(project.exists('note.txt')).toBe(false)
    await project.swarm('approve', edit.id)
    const pid = await until(() => project.read('pid')?.trim())
    first.kill('SIGKILL')
    await until(() => !isAlive(pid))

    project.isolated('up', '--stay')
    expect((await pending()).input).toEqual({ command: 'touch later', cwd: project.path('sub') })
    expect(project.told.guest).toContain('outcome is unknown')
    expect(project.told.guest).not.toContain('could not be loaded')
    await project.swarm('interrupt', 'guest')
    await project.swarm('send', 'guest', 'SECOND JOB')
    await until(() => project.told.guest.includes('SECOND JOB'))
    await project.swarm('down')
    expect([project.read('note.txt'), project.exists('sub/later')]).toEqual(['hello\n', false])
  },
)
