import fs from 'node:fs'
import { join } from 'node:path'
import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { report } from '../../lib/report/shape.js'
import { createProject, until } from '../../tests/support/project.js'

const write = (file_path) => call('Write', { file_path, content: `${file_path}\n` })
const finish = (id, file) => [call('TaskClaim', { id }), write(file), call('TaskUpdate', { id, status: 'completed' })]
const ANSWER = 'The parser is in, with **tests**.\n\n## Next\n\nFixes #1, @octocat <img src=x>\x1b[2J'

test('a report follows the work from its landing to its merge, and outlasts --fresh and the branch', async () => {
  const tasks = ['Add the parser', 'Closes #2'].map((subject) => ({ subject, owner: 'ann' }))
  const project = await createProject({
    members: [{ name: 'ann', worktree: true, mode: 'acceptEdits' }],
    plugins: [`p.taskList(${JSON.stringify({ tasks, verify: 'test -e parser.js' })})`],
    scripts: {
      ann: [...finish('1', 'parser.js'), ...finish('2', '@b.js'), call('Bash', { command: 'npm publish' })],
      lead: () => say(ANSWER),
    },
  })
  project.commit()
  await project.up('Build it')
  const worktree = project.git('worktree', 'list').match(/^\S+\/ann\b/m)[0]
  project.write(join(worktree, 'draft.js'), 'half')

  expect(report.parse(await project.json('report'))).toMatchObject({
    run: 1,
    status: 'needs_approval',
    answer: ANSWER,
    tasks: [{ files: ['parser.js'], checks: ['test -e parser.js'], undone: false }, { files: ['@b.js'] }],
    refused: [{ member: 'ann', rules: ['Bash(npm publish)'], times: 1 }],
    unlanded: [{ member: 'ann', files: ['draft.js'] }],
    unmerged: { files: ['@b.js', 'parser.js'] },
    next: [{ command: 'swarm up' }, { command: 'swarm merge --per-task' }, {}, { command: 'swarm diff ann' }],
  })
  const { stdout } = await project.swarm('report')
  expect(stdout.match(/^## Next$/gm)).toHaveLength(1)
  expect(stdout.replace(/`.*?`/g, '')).not.toMatch(/[@<\x1b]|#\d/)
  expect((await project.swarm('status')).stdout).toMatch(/needs your approval.*2 landings \(2 files\) await merging/)

  // Without the records, as for work done outside a worktree, the check is still known.
  const records = join(project.state, 'state/landings.ndjson')
  fs.renameSync(records, `${records}.aside`)
  expect((await project.json('report')).tasks[0].checks).toEqual(['test -e parser.js'])
  fs.renameSync(`${records}.aside`, records)

  await project.swarm('merge')
  expect((await project.swarm('status')).stdout).toContain('Nothing awaits merging.')
  project.git('worktree', 'remove', '--force', worktree)
  project.git('branch', '-D', 'swarm/crew/all', 'swarm/crew/ann')
  expect(await project.json('report')).toMatchObject({ tasks: [{ files: ['parser.js'] }, {}], warnings: [] })

  project.configure()
  await project.up('--fresh', 'Again')
  expect(await project.json('report', '1')).toMatchObject({
    goal: 'Build it',
    tasks: [{ files: ['parser.js'] }, {}],
    next: [],
  })
  expect((await project.swarm('report', '--list')).stdout).toMatch(/^1 .*Build it\n2 .*Again\ntotal/m)
  expect(await project.swarm('report', '7')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--list') })
})

test('a running team has a report with its requests, which outlasts a killed host', async () => {
  const project = await createProject({ scripts: { lead: [call('Bash', { command: 'touch x' })] } })
  const host = project.swarm('up', '--approvals', 'wait', 'First')
  await until(() => fs.existsSync(join(project.state, 'permissions/pending')))

  expect(await project.json('report')).toMatchObject({ status: 'running', pending: [{ member: 'team-lead' }] })
  host.kill('SIGKILL')
  await host
  expect((await project.swarm('status')).stdout).toContain('was interrupted')
  await project.up('--fresh', 'Second')

  expect((await project.json('report')).earlier).toMatchObject([
    { goal: 'First', status: 'interrupted', usage: { steps: 1 } },
  ])
})

test('a final check counts only for the work that it ran on, and the advice to resume keeps it', async () => {
  const check = 'test -e "parser.js"'
  const project = await createProject({
    members: [{ name: 'ann', worktree: true, mode: 'acceptEdits', prompt: 'Go' }],
    scripts: { ann: [write('parser.js')] },
  })
  project.commit()
  await project.up('--check', check)
  expect((await project.json('report')).check).toBe(check)

  expect((await project.swarm('undo', project.git('rev-parse', 'swarm/crew/all'))).exitCode).toBe(0)
  expect((await project.json('report')).check).toBeUndefined()

  expect(await project.up('--check', check)).toMatchObject({ status: 'failed' })
  expect((await project.json('report')).next[0].command).toBe(`swarm up --check '${check}'`)

  expect(await project.up()).toMatchObject({ status: 'done' })
  expect((await project.json('report')).check).toBeUndefined()
})
