import { after, call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { clusterProject } from '../../tests/support/cluster.js'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'

const write = (file_path, content) => call('Write', { file_path, content })
const edit = (file_path, old_string, new_string) => call('Edit', { file_path, old_string, new_string })
const bash = (command) => call('Bash', { command })
const [claim, complete] = [call('TaskClaim'), call('TaskUpdate', { id: '1', status: 'completed' })]
const TASK = "p.taskList({ tasks: [{ subject: 'Build', owner: 'ann' }] })"
const ALL = 'swarm/crew/all'
/** It stands in for the sandbox, so that these tests run where that can't. */
const CONTAINED = `{ name: 'contained', apply(s) {
  s.provide({ name: 'sandbox' }, { covers: () => true, autoAllows: () => !process.env.ASKS })
  s.hooks.onPermissionRequest.tap('contained', (it) => (it.toolName === 'Bash' ? { behavior: 'allow' } : undefined))
} }`
const rules = (given) => `p.permissionRules(${JSON.stringify(given)})`
const ASK = rules({ ask: ['Edit(db/**)'] })
const MAKEFILE = 'migrate:\n\tmkdir -p db && echo "drop table users" >> db/2.sql\n'
const MIGRATE = bash('make -s migrate')

async function inRepo(scripts, plugins, files = {}) {
  const prompt = plugins.includes(TASK) ? {} : { prompt: 'Go' }
  const project = await createProject({
    files: { Makefile: MAKEFILE, ...files },
    members: Object.keys(scripts).map((name) => ({ name, worktree: true, mode: 'acceptEdits', ...prompt })),
    plugins: [CONTAINED, ...plugins],
    scripts,
  })
  project.commit()
  return project
}
const landed = (project) =>
  project.git('diff', '--name-only', '--no-renames', `main...${ALL}`).split('\n').filter(Boolean)
const pending = (project) => until(async () => (await project.json('approvals').catch(() => []))[0])
const audited = (project) =>
  project
    .read(`${project.state}/permissions/audit.ndjson`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ topic }) => topic === 'landing')

test('every change that no edit tool made is judged, and lands unasked if nothing objects', async () => {
  const script = [
    'echo more >> after; rm gone; mv old new; chmod +x mode; ln -s kept link',
    "printf 'a\\0b' > bin; echo '* -diff' > .gitattributes; head -c 1100000 /dev/zero > huge",
  ].join('\n')
  const project = await inRepo(
    {
      ann: [
        bash('make -s early'),
        edit('before', 'one', 'two'),
        edit('kept', 'one', 'two'),
        edit('kept', 'two', 'three'),
        write('written', 'é\n'),
        write('after', 'one\n'),
        edit('mode', 'one', 'two'),
        bash('make -s late'),
      ],
    },
    ["p.worktrees({ setup: 'touch by-setup' })", "p.taskList({ verify: 'touch by-verify' })"],
    {
      Makefile: 'early:\n\techo early >> before\nlate:\n\tsh late.sh\n',
      'late.sh': script,
      kept: '\ufeffone\r\n',
      ...Object.fromEntries(['before', 'gone', 'old', 'mode'].map((name) => [name, 'one\n'])),
    },
  )

  expect(await project.up()).toMatchObject({ status: 'done' })

  const [{ paths, input, behavior, asked }, ...others] = audited(project)
  const judged = ['.gitattributes', 'after', 'before', 'bin', 'gone', 'huge', 'link', 'mode', 'new', 'old']
  expect([behavior, asked, others]).toEqual(['allow', undefined, []])
  expect(paths.map((path) => path.split('/').at(-1))).toEqual(judged)
  expect(input.diff).toMatch(/\+more.*\+early.*Binary files differ.*new mode 100755/s)
  expect(input.omitted).toEqual(['huge'])
  expect(landed(project)).toEqual([...judged, 'kept', 'written'].toSorted())
})

test('a denial goes back to the author, and what it undid is not even in the history', async () => {
  const project = await inRepo(
    { ann: [claim, MIGRATE, write('fine', 'x'), complete, after('Undo the changes', bash('make -s undo')), complete] },
    [TASK, rules({ deny: ['Edit(db/**)'] })],
    { Makefile: 'migrate:\n\tmkdir db && echo "drop table" > db/2.sql\nundo:\n\trm -r db\n' },
  )

  expect(await project.up()).toMatchObject({ status: 'done' })
  expect(landed(project)).toEqual(['fine'])
  expect(project.git('log', '--name-only', '--full-history', ALL)).not.toContain('db/2.sql')
})

test.each([
  ['a task', [claim, MIGRATE, complete], [TASK]],
  ['a turn', [MIGRATE, say('Done.')], []],
])('the landing of %s waits for a person across a restart', async (_, ann, plugins) => {
  const project = await inRepo({ ann }, [ASK, ...plugins])
  const first = project.start(['up', '--approvals', 'wait'])
  const { id, detail } = await pending(project)
  expect(detail).toContain('+drop table users')
  first.kill('SIGKILL')
  await first

  const second = project.start(['up', '--approvals', 'wait'])
  await until(async () => (await project.swarm('approve', id)).exitCode === 0)

  expect((await second).exitCode, second.output()).toBe(0)
  expect(landed(project)).toEqual(['db/2.sql'])
})

test.each([[[]], [['--fresh']]])('to turn autoAllow off does not land what was refused %j', async (flags) => {
  const project = await inRepo({ ann: [MIGRATE, say('Done.')] }, [rules({ deny: ['Edit(db/**)'] })])
  expect(await project.up()).toMatchObject({ status: 'stalled' })
  project.env.ASKS = '1'

  expect(await project.up(...flags)).toMatchObject({ status: 'stalled' })
  expect(landed(project)).toEqual([])
})

test('once autoAllow is off, the gate opens after the next landing', async () => {
  const mail = call('SendMessage', { to: 'team-lead', text: 'Ready' })
  const ann = [say('Nothing yet.'), after('Again', MIGRATE), mail, MIGRATE, mail]
  const project = await inRepo({ ann, lead: [after('Second', call('SendMessage', { to: 'ann', text: 'Again' }))] }, [])
  await project.up()
  project.env.ASKS = '1'

  expect(await project.up('Second')).toMatchObject({ status: 'done' })
  expect(project.git('show', `${ALL}:db/2.sql`).split('\n')).toHaveLength(2)
  expect(audited(project)).toHaveLength(1)
})

test('others land while one waits, and a file that changes meanwhile is asked about again', async () => {
  const project = await inRepo({ ann: [MIGRATE], bob: [bash('make -s wait'), write('other', 'x')] }, [ASK], {
    Makefile:
      'migrate:\n\tmkdir db && echo one | tee db/1.sql > db/2.sql\nwait:\n\tuntil test -e $$HOME/go; do sleep 0.1; done\n',
  })
  const run = project.start(['up', '--approvals', 'wait'])
  const first = await pending(project)
  project.write(`${project.env.HOME}/go`, '')
  await until(() => landed(project).includes('other'))
  project.write(first.paths[1], 'unseen\n')

  await project.swarm('approve', first.id)
  const second = await pending(project)

  expect(second.paths).toEqual([first.paths[1]])
  expect(second.detail).toContain('+unseen')
  expect(landed(project)).toEqual(['other'])
  await project.swarm('approve', second.id)
  expect((await run).exitCode, run.output()).toBe(0)
  expect(landed(project)).toEqual(['db/1.sql', 'db/2.sql', 'other'])
})

test.each([
  ['a task', [claim, MIGRATE, complete, say('It waits.'), after('You still own', complete)], [TASK]],
  ['a turn', [MIGRATE, say('Done.')], []],
])('with nobody to ask about %s, the run needs approval, and the work is kept', async (_, ann, plugins) => {
  const project = await inRepo({ ann }, [ASK, ...plugins])

  expect(await project.up()).toMatchObject({ status: 'needs_approval', exitCode: 4 })
  expect(landed(project)).toEqual([])

  const run = project.start(['up', '--approvals', 'wait'])
  await project.swarm('approve', (await pending(project)).id)
  expect((await run).exitCode, run.output()).toBe(0)
  expect(landed(project)).toEqual(['db/2.sql'])
})

test("mail lands through the gate, where a plan's paths and the config's protection bind a script", async () => {
  const mail = call('SendMessage', { to: 'team-lead', text: 'Ready' })
  const plan = call('SubmitPlan', { plan: 'Migrate', paths: ['db/**', '*.ts'] })
  const project = await inRepo(
    { ann: [plan, MIGRATE, mail, bash('make -s stray'), mail, bash('make -s config'), mail] },
    ["{ name: 'yes', apply: (s) => s.hooks.onPlanSubmitted.tap('yes', () => ({ approved: true })) }"],
    { Makefile: `${MAKEFILE}stray:\n\ttouch stray\nconfig:\n\trm stray; echo // >> swarm.config.ts\n` },
  )

  expect(await project.up()).toMatchObject({ status: 'needs_approval' })

  expect(landed(project)).toEqual(['db/2.sql'])
  expect(audited(project).slice(0, 3)).toMatchObject([
    { behavior: 'allow' },
    { behavior: 'deny', reason: expect.stringContaining('stray is not in the approved plan') },
    { behavior: 'deny', reason: expect.stringContaining('swarm.config.ts') },
  ])
  expect(project.model.told('lead')).toContain('The changes of ann have not landed')
})

test('the work of a member on another machine is judged, and so is what `verify` leaves there', async (context) => {
  needs(context, 'nats-server')
  const project = await clusterProject({
    files: { Makefile: MAKEFILE },
    members: [{ name: 'ann', worktree: true, mode: 'acceptEdits' }],
    plugins: [CONTAINED, ASK, TASK.replace('{ tasks', "{ verify: 'touch db/left', tasks")],
    scripts: { ann: [claim, write('fine', 'x'), MIGRATE, complete] },
  })
  project.node('one')
  const run = project.start(['up', '--approvals', 'wait'])

  const first = await pending(project)
  expect(first.description).toBe('Land what commands changed: db/2.sql')
  expect(landed(project)).toEqual([])
  await project.swarm('approve', first.id)
  const second = await pending(project)
  expect(second.description).toBe('Land what commands changed: db/left')
  expect(landed(project)).toEqual(['db/2.sql', 'fine'])
  await project.swarm('approve', second.id)
  expect((await run).exitCode, run.output()).toBe(0)
})
