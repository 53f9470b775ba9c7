import { join } from 'node:path'
import { after, call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { refuse } from '../../tests/support/model-server.js'
import { createProject } from '../../tests/support/project.js'

const write = (file_path, content = 'x\n') => call('Write', { file_path, content })
const bash = (command) => call('Bash', { command })
const complete = call('TaskUpdate', { id: '1', status: 'completed' })
const YES = "{ name: 'yes', apply: (s) => s.hooks.onPermissionRequest.tap('yes', () => ({ behavior: 'allow' })) }"
const TASKS = [{ subject: 'Build', owner: 'ann' }]
const STALLED = { status: 'stalled', exitCode: 1, reason: expect.stringContaining('`swarm diff ann`') }
const DONE = { status: 'done' }

async function inRepo(list, scripts, plugins = []) {
  const project = await createProject({
    files: { '.gitignore': 'lib/\n*.log\n' },
    members: [{ name: 'ann', worktree: true, ...(!list.tasks && scripts.ann && { prompt: 'Go' }) }],
    plugins: [YES, `p.taskList(${JSON.stringify(list)})`, ...plugins],
    scripts,
  })
  project.commit()
  return project
}
const landed = (project) => project.git('diff', '--name-only', 'main...swarm/crew/all').split('\n')

test('work that never landed stalls the run, whatever --check says, and lands once the cause is mended', async () => {
  const project = await inRepo({ verify: 'test -e "$HOME/mended"' }, { ann: [write('work')] })

  expect(await project.up('--check', 'true')).toMatchObject(STALLED)
  expect(await project.up()).toMatchObject(STALLED)
  project.write(join(project.env.HOME, 'mended'), '')
  expect(await project.up()).toMatchObject(DONE)
  expect(landed(project)).toEqual(['work'])
})

test("a stopped member's work stalls its run, and only warns the next goal", async () => {
  const project = await inRepo(
    { tasks: TASKS },
    {
      ann: [call('TaskClaim'), write('half'), say('STUCK')],
      lead: [
        after('STUCK', call('StopTeammate', { name: 'ann' })),
        after('free again', call('TaskUpdate', { id: '1', status: 'failed' })),
      ],
    },
  )

  const first = await project.up()
  expect(first).toMatchObject(STALLED)
  expect(JSON.stringify(first.events)).toContain('did not land. `swarm diff ann` shows it')
  const next = await project.up('Something else')
  expect(next, next.reason).toMatchObject(DONE)
  expect(JSON.stringify(next.events)).toContain('ann has work from an earlier goal')
})

test('--fresh does not forget to warn of work that an earlier goal left', async () => {
  const project = await inRepo({ verify: 'false' }, { ann: [write('work')] })
  expect(await project.up()).toMatchObject(STALLED)

  expect(JSON.stringify((await project.up('--fresh')).events)).toContain('ann has work from an earlier goal')
})

test('--check sees what landed and what `setup` made, but no file that the lead left in the view', async () => {
  const make = bash(
    'cd $(git worktree list | grep -o "^.*/all ") && mkdir gen; echo mine > gen/made; touch cache.log; echo mine > ready',
  )
  const project = await inRepo({}, { ann: [write('work')], lead: [after('one chance', make)] }, [
    "p.worktrees({ setup: 'touch ready' })",
  ])

  const result = await project.up('--check', 'ls; test -f gen/made')

  expect(result.status).toBe('failed')
  expect(result.reason).toMatch(/cache\.log\nready\n/)
  const saved = project.git('for-each-ref', '--format=%(refname)', 'refs/swarm/saved')
  expect(project.git('show', `${saved}:gen/made`)).toBe('mine')
})

test("a failed member's work is named, with the command that shows it", async () => {
  const project = await inRepo({}, { ann: [write('half'), refuse(400, 'Bad request')] })

  const result = await project.up()

  expect(result).toMatchObject({ status: 'failed' })
  expect(JSON.stringify(result.events)).toContain('did not land. `swarm diff ann` shows it')
  expect((await project.swarm('diff', 'ann')).stdout).toContain('+++ b/half')
})

test('diff and merge say so when no member has had a worktree', async () => {
  const project = await createProject({ members: [{ name: 'ann', prompt: 'Go' }] })
  project.commit()
  await project.up()

  for (const verb of ['diff', 'merge'])
    expect(await project.swarm(verb)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('none of its members has worked in a worktree'),
    })
})

test('the work of a removed member stalls the run until the user drops it', async () => {
  const remove = `{ name: 'remove', apply: (s) => s.hooks.onEvent.tap('remove', (e) =>
    e.type === 'message' && e.message.text.includes('have not landed. They') ? s.members.remove('temp') : undefined) }`
  const spawn = `{ name: 'spawn', apply: (s) => s.hooks.onTurnStart.tap('spawn', async (m) =>
    void (m.isLead && !globalThis.once && !s.status.read().usage.steps && (globalThis.once = await s.members.spawn({ name: 'temp', worktree: true, prompt: 'Go' })))) }`
  const project = await inRepo({ verify: 'false' }, { temp: [write('work')] }, [remove, spawn])

  const result = await project.up('Go')
  expect(result).toMatchObject({ status: 'stalled', reason: expect.stringContaining('swarm diff temp') })
  expect(result.members.map(({ name }) => name)).not.toContain('temp')
  const [, tree] = /^worktree (.*\/temp)$/m.exec(project.git('worktree', 'list', '--porcelain'))
  project.git('-C', tree, 'reset', '--hard', 'swarm/crew/all')
  project.git('-C', tree, 'clean', '-fd')
  expect(await project.up()).toMatchObject(DONE)
})

test('work that was set aside, and what verify leaves behind, stall nothing', async () => {
  const giveUp = call('TaskUpdate', { id: '1', status: 'failed' })
  const project = await inRepo(
    { tasks: TASKS, verify: 'echo $$ >> report' },
    { ann: [call('TaskClaim'), write('half'), giveUp, write('other')] },
  )

  expect(await project.up()).toMatchObject(DONE)
  expect(landed(project)).toEqual(['other'])
})

test('a written file that git ignores is named with its rule, also after a restart, and lands once the rule is narrowed', async () => {
  let steps = [call('TaskClaim'), write('src/lib/util.js'), bash('cat > src/lib/typed.js <<EOF\nx\nEOF')]
  const project = await inRepo(
    { tasks: TASKS, verify: 'test -e src/lib/util.js' },
    { ann: () => steps.shift() ?? say('Waiting') },
  )
  expect(await project.up()).toMatchObject(STALLED)
  expect((await project.swarm('diff', 'ann')).stderr).toContain('Git ignores src/lib/util.js, by the rule')

  steps = [complete, write('.gitignore', '/lib/\n'), complete]
  expect(await project.up()).toMatchObject(DONE)

  expect(project.model.told('ann')).toMatch(
    /not completed.*\n- src\/lib\/typed\.js, by the rule \.gitignore:1:lib\/\n- src\/lib\/util\.js/,
  )
  expect(landed(project)).toEqual(['.gitignore', 'src/lib/typed.js', 'src/lib/util.js'])
})

test.for([[{}], [{ tasks: TASKS }]])(
  'with no verify, an ignored file is refused once, and then named: %j',
  async ([list]) => {
    const steps = list.tasks ? [complete, complete] : []
    const project = await inRepo(list, { ann: [write('scratch.log'), write('work'), ...steps] })

    const result = await project.up()

    expect(result).toMatchObject(DONE)
    expect(landed(project)).toEqual(['work'])
    expect(project.model.told('ann')).toContain('the rest will land without it')
    const warnings = result.events.filter(({ level }) => level === 'warning').map(({ text }) => text)
    expect(warnings).toEqual([expect.stringMatching(/did not land.*\n- scratch\.log, by the rule/)])
  },
)

test("a stopped member's ignored file is named, and stalls nothing", async () => {
  const project = await inRepo(
    { tasks: TASKS },
    {
      ann: [call('TaskClaim'), write('scratch.log'), say('STUCK')],
      lead: [
        after('STUCK', call('StopTeammate', { name: 'ann' })),
        after('free again', call('TaskUpdate', { id: '1', status: 'failed' })),
      ],
    },
  )

  const result = await project.up()

  expect(result).toMatchObject(DONE)
  expect(JSON.stringify(result.events)).toContain('did not land (git ignores scratch.log')
})

test('an ignored file that was left out stops a later task that has a verify, however often it is tried', async () => {
  const second = call('TaskUpdate', { id: '2', status: 'completed' })
  const project = await inRepo(
    { tasks: [...TASKS, { subject: 'Use', owner: 'ann', verify: 'test -e lib/util.js' }] },
    { ann: [write('lib/util.js'), write('first'), complete, complete, write('later'), second, second, second] },
  )

  expect(await project.up()).toMatchObject(STALLED)
  expect(landed(project)).toEqual(['first'])
})

test('build output, deleted scratch and an undone edit of an installed file do not hold a landing up', async () => {
  const edit = (old_string, new_string) => call('Edit', { file_path: 'lib/dep.js', old_string, new_string })
  const project = await inRepo(
    {},
    {
      ann: [
        bash('mkdir lib; echo one > lib/dep.js; ls > run.log'),
        call('Read', { file_path: 'lib/dep.js' }),
        edit('one', 'two'),
        call('SendMessage', { to: 'team-lead', text: 'Early' }),
        edit('two', 'one'),
        write('scratch.log'),
        bash('rm scratch.log'),
        write('work'),
      ],
    },
  )

  expect(await project.up()).toMatchObject(DONE)
  expect(project.model.results('ann')[3]).toMatch(/you wrote.*\n- lib\/dep\.js.*\nIf/)
  expect(landed(project)).toEqual(['work'])
})
