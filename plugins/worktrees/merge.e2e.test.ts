import fs from 'node:fs'
import { join } from 'node:path'
import { call } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { createProject, until } from '../../tests/support/project.js'

const WORK = 'echo new > a.txt; rm -r old; ln -s .. old; mkdir -p fresh/deep; echo new > fresh/deep/f; echo new > m.txt'

async function withLandedWork(command = WORK) {
  const project = await createProject({
    files: { 'a.txt': 'mine\n', 'm.txt': 'mine\n', 'old/o.txt': 'mine\n', '.gitattributes': 'm.txt filter=big\n' },
    members: [{ name: 'ann', worktree: true, prompt: 'Go' }],
    plugins: ["{ name: 'yes', apply: (s) => s.hooks.onPermissionRequest.tap('yes', () => ({ behavior: 'allow' })) }"],
    scripts: { ann: [call('Bash', { command })] },
  })
  project.commit()
  expect(await project.up()).toMatchObject({ status: 'done' })
  return project
}

const stateOf = (project) => ({
  files: project.run('sh', '-c', 'find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort').stdout,
  git: [project.git('rev-parse', 'HEAD'), project.git('ls-files', '--stage')],
  leftovers: fs.readdirSync(project.path('.git')).filter((name) => /^MERGE_HEAD|swarm-merge|\.lock/.test(name)),
})
const AS_IT_WAS = { exitCode: 1, stderr: expect.stringContaining('your checkout is as it was') }

function moveOn(project) {
  project.write('mine.txt', 'mine\n')
  project.commit()
}
function breakFilter(project) {
  for (const [key, value] of Object.entries({ smudge: 'false', clean: 'cat', required: 'true' }))
    project.git('config', `filter.big.${key}`, value)
}
const hook = (name, body) => (project) => project.write(`.git/hooks/${name}`, `#!/bin/sh\n${body}\n`, 0o755)

test.for([
  ['a filter fails in a fast-forward', [breakFilter]],
  ['a filter fails in a true merge', [moveOn, breakFilter]],
  ['a hook refuses the commit', [moveOn, hook('pre-merge-commit', 'exit 1')]],
  ['the branch can not move', [hook('reference-transaction', '! grep -q refs/heads/main')]],
])('the checkout is as it was after %s', async ([, steps]) => {
  const project = await withLandedWork()
  for (const step of steps) step(project)
  project.write('untracked', 'mine')
  const before = stateOf(project)

  expect(await project.swarm('merge')).toMatchObject(AS_IT_WAS)
  expect(stateOf(project)).toEqual(before)
})

test('the checkout is as it was after Ctrl-C', async () => {
  const project = await withLandedWork()
  moveOn(project)
  hook('pre-merge-commit', 'touch ../began; sleep 30')(project)
  const before = stateOf(project)

  const child = project.start(['merge'], { detached: true })
  await until(() => project.exists('../began'))
  process.kill(-child.pid, 'SIGINT')

  expect(await child).toMatchObject(AS_IT_WAS)
  expect(stateOf(project)).toEqual(before)
})

test('the checkout is as it was after the disk fills', async ({ skip }) => {
  const project = await withLandedWork(`${WORK}; yes | head -c 3000000 > big`)
  fs.cpSync(project.dir, project.path('../copy'), { recursive: true })
  skip(project.run('mount', '-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', project.dir).failed, 'mounting a disk needs root')
  onTestFinished(() => void project.run('umount', '-l', project.dir))
  fs.cpSync(project.path('../copy'), project.dir, { recursive: true })
  const before = stateOf(project)

  expect(await project.swarm('merge')).toMatchObject(AS_IT_WAS)
  expect(stateOf(project)).toEqual(before)
})

test('what a failing hook changed is named, with the way back', async () => {
  const project = await withLandedWork()
  moveOn(project)
  hook('pre-merge-commit', 'echo hook >> mine.txt; exit 1')(project)

  const { stderr } = await project.swarm('merge')

  expect(stderr).toMatch(/is not as it was:\n- {2}M mine\.txt\nAll.*git reset --hard \w{40}/)
})

test('diff reads the branch of a member whose worktree is gone, and neither an enclosing repo nor the index changes', async () => {
  const project = await withLandedWork('echo new > a.txt')
  const [, tree] = /^worktree (.*\/ann)$/m.exec(project.git('worktree', 'list', '--porcelain'))
  project.write(join(tree, 'late'), 'LATE\n')
  project.git('-C', tree, 'add', 'late')
  project.git('-C', tree, 'commit', '-m', 'Late')
  project.git('worktree', 'remove', tree)
  project.write(join(tree, 'stray'), 'stray')
  project.git('init', project.env.SWARM_HOME)
  project.git('-C', project.env.SWARM_HOME, 'commit', '--allow-empty', '-m', 'Dotfiles')
  const objects = () => project.git('-C', project.env.SWARM_HOME, 'count-objects')
  fs.utimesSync(project.path('m.txt'), 1, 1)
  project.write('a.txt', 'uncommitted')
  const before = [objects(), fs.readFileSync(project.path('.git/index'))]

  expect(await project.swarm('diff', 'ann')).toMatchObject({
    stdout: expect.stringContaining('+LATE'),
    stderr: expect.stringContaining('no longer a git worktree'),
  })
  expect((await project.swarm('merge')).stderr).toContain('Commit or stash')
  expect([objects(), fs.readFileSync(project.path('.git/index'))]).toEqual(before)
})
