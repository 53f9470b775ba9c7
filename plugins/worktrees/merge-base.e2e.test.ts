import fs from 'node:fs'
import { join } from 'node:path'
import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject } from '../../tests/support/project.js'

const ALL = 'swarm/crew/all'

/** The team starts from a commit that adds `leak`, and lands one change to `a.txt` and `new.txt`. */
async function landedOnLeak() {
  const command = 'echo team > a.txt; printf "one\\ntwo\\nthree\\n" > new.txt'
  const project = await createProject({
    files: { 'a.txt': 'start\n' },
    mode: 'bypassPermissions',
    members: [{ name: 'ann', worktree: true, prompt: 'Go' }],
    scripts: { ann: [call('Bash', { command })] },
  })
  project.commit()
  project.write('leak', 'LEAKED\n')
  project.commit()
  expect(await project.up()).toMatchObject({ status: 'done' })
  return { ...project, leak: project.git('rev-parse', 'HEAD'), sh: (script) => project.run('sh', '-ec', script) }
}

const NOTHING = { exitCode: 0, stdout: '', stderr: expect.stringContaining('Your branch has all of') }

test.for([
  ['reset away', 'git reset --hard HEAD~'],
  ['amended', 'git mv leak safe; echo safe > safe; git commit -a --amend -m Safe'],
  ['left on another branch', 'git switch -c other HEAD~'],
])('a commit that was %s does not come back', async ([, script]) => {
  const project = await landedOnLeak()
  project.sh(script)

  expect((await project.swarm('diff')).stdout.match(/^\+\+\+ .*/gm)).toEqual(['+++ b/a.txt', '+++ b/new.txt'])
  expect(await project.swarm('merge')).toMatchObject({ exitCode: 0 })

  expect([project.read('a.txt'), project.exists('leak')]).toEqual(['team\n', false])
  expect(project.git('rev-list', 'HEAD')).not.toContain(project.leak)
  expect(await project.swarm('diff')).toMatchObject(NOTHING)
})

test('the advice for a conflict does not bring a removed commit back either', async () => {
  const project = await landedOnLeak()
  project.sh('git reset --hard HEAD~; echo mine > a.txt; git commit -am Mine')

  expect((await project.swarm('diff')).stderr).toContain('The diff is not complete')
  const { exitCode, stderr } = await project.swarm('merge')
  expect([exitCode, project.git('status', '--porcelain')]).toEqual([1, ''])

  project.sh(/git cherry-pick .*$/.exec(stderr)[0])
  expect(project.git('status', '--porcelain')).toBe('UU a.txt\nA  new.txt')
})

test.for([
  ['as it is', 'true', false],
  ['with edits', 'echo four >> new.txt; echo mine > a.txt', true],
])('work that was squashed %s is not offered again', async ([, edit, isGuess]) => {
  const project = await landedOnLeak()
  project.sh(`git merge --squash ${ALL}; ${edit}; git commit -am Squashed`)
  const head = project.git('rev-parse', 'HEAD')

  expect(await project.swarm('diff')).toMatchObject(NOTHING)
  const { exitCode, stderr } = await project.swarm('merge')
  expect([exitCode, project.git('rev-parse', 'HEAD'), stderr.includes('edited copy')]).toEqual([0, head, isGuess])
})

test('with the base kept and nothing taken, the branch itself is merged', async () => {
  const project = await landedOnLeak()
  project.sh('touch mine; git add mine; git commit -m Mine')

  expect((await project.swarm('merge')).exitCode).toBe(0)
  expect(project.git('rev-parse', 'HEAD^2')).toBe(project.git('rev-parse', ALL))
})

test('after a move, diff gives the fix, which works', async () => {
  const project = await landedOnLeak()
  const [moved, copied] = [join(project.top, 'renamed'), join(project.top, 'disk/project')]
  fs.cpSync(project.dir, copied, { recursive: true })
  fs.renameSync(project.dir, moved)
  const there = (...args) => project.start(args, { cwd: moved })

  expect((await project.start(['diff'], { cwd: copied })).stderr).toContain(`--moved-from '${project.dir}'`)
  expect((await there('diff')).stderr).toContain(`has moved from ${project.dir}. Run \`swarm up\``)
  await there('up')
  expect(await there('diff')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('+team') })
})
