import fs from 'node:fs'
import { join } from 'node:path'
import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject, until } from '../../tests/support/project.js'

const YES = "{ name: 'yes', apply: (s) => s.hooks.onPermissionRequest.tap('yes', () => ({ behavior: 'allow' })) }"
const BUILD = 'mkdir -p node_modules/x dist; echo x > node_modules/x/i.js; echo x > dist/i.js'

/** Each member has landed one file, and has installed and built. */
async function finished(names = ['ann', 'bob'], more = {}) {
  const project = await createProject({
    files: { '.gitignore': 'node_modules\ndist\n*.local\nscratch\n', 'a.txt': 'mine\n' },
    members: names.map((name) => ({ name, worktree: true, prompt: 'Go' })),
    plugins: [YES, "p.worktrees({ setup: 'echo made > made.local; echo made > made.lock' })"],
    scripts: {
      lead: ({ told, results }) =>
        told.includes('Second goal') && results.length === 0
          ? call('SendMessage', { to: 'ann', text: 'Go on' })
          : say('Done'),
      ...Object.fromEntries(
        names.map((name) => [
          name,
          [call('Bash', { command: `echo ${name} > ${name}.txt; ${BUILD}; seq 50000` }), ...(more[name] ?? [])],
        ]),
      ),
    },
  })
  project.commit()
  expect(await project.up()).toMatchObject({ status: 'done' })
  const top = join(project.env.SWARM_HOME, 'worktrees')
  const folder = join(top, fs.readdirSync(top)[0], 'crew')
  return Object.assign(project, {
    folder,
    refs: () => project.git('for-each-ref', '--format=%(refname)', 'refs/swarm', 'refs/heads/swarm'),
    worktrees: () => (fs.existsSync(folder) ? fs.readdirSync(folder) : []),
    landingOf: (name) =>
      project.git('log', '--first-parent', '--format=%H', `--author=${name}`, 'swarm/crew/all', '--'),
    async clean(...args) {
      const { exitCode, all } = await project.swarm('clean', ...args)
      expect(exitCode, all).toBe(0)
      return all
    },
  })
}

test('things go as the user takes their work, and the team starts again with no warning', async () => {
  const project = await finished(undefined, { ann: [say('Done'), call('Bash', { command: 'echo more > more.txt' })] })
  const before = project.refs()
  project.git('checkout', '-q', '--detach', 'swarm/crew/all')
  expect(await project.clean()).not.toContain('Removed')
  project.git('checkout', '-q', 'main')

  project.git('cherry-pick', '-m1', project.landingOf('bob'))
  expect(await project.clean('--dry-run')).toMatch(/Would remove .* swarm\/crew\/bob/)
  expect(project.refs()).toBe(before)
  expect(await project.clean()).toMatch(
    /Kept the branch swarm\/crew\/all \(\w+\)\n {2}Why: .*by ann.*\n {2}See: git show/,
  )
  expect(project.worktrees()).toEqual(['all', 'ann'])
  expect(fs.readdirSync(join(project.state, 'output'))).toEqual(['ann'])

  await project.swarm('merge', '--squash', '--branch', 'review')
  expect(await project.clean()).not.toContain('Kept')
  expect([project.refs(), project.worktrees(), fs.readdirSync(join(project.state, 'output'))]).toEqual(['', [], []])
  expect(await project.clean()).toContain('nothing to clean up')

  for (const verb of ['diff', 'status']) expect(await project.swarm(verb)).toMatchObject({ exitCode: 0 })
  const { status, events } = await project.up('Second goal')
  expect([status, events.filter(({ level }) => level === 'warning')]).toEqual(['done', []])
  expect((await project.swarm('diff')).stdout).toContain('more.txt')
}, 180_000)

test('what exists nowhere else stays, also after the team is deleted', async () => {
  const names = ['commit', 'env', 'free', 'hidden', 'nested', 'taken', 'untracked', 'wrote']
  const project = await finished(names, { wrote: [call('Write', { file_path: 'dist/source.js', content: 'work' })] })
  const inside = (name, command) =>
    expect(project.run('sh', '-c', `cd ${join(project.folder, name)} && ${command}`).failed).toBe(false)
  await project.swarm('merge')
  inside('commit', 'echo x > mine; git add mine; git commit -qm Mine')
  inside('env', 'echo secret > made.local')
  inside('hidden', 'git update-index --assume-unchanged a.txt; echo edit > a.txt')
  inside('nested', 'git init -q node_modules/own; echo x > node_modules/own/f')
  inside('untracked', 'echo x > notes')
  inside('all', 'echo x > fix; git add fix; git commit -qm Fix; git checkout -q HEAD^')
  project.git('worktree', 'add', '-f', '../look', 'swarm/crew/taken')
  project.git('branch', 'swarm/crew/free.before-1', 'swarm/crew/commit')
  project.git('branch', 'swarm/crew/free.before-2', 'swarm/crew/free')
  project.git('branch', 'swarm/crew-2/all', 'main')
  project.git('update-ref', 'refs/swarm/saved/other', project.git('commit-tree', 'main^{tree}', '-m', 'Other'))
  const staying = ['all', ...names.filter((name) => name !== 'free')]

  const said = await project.clean()

  expect(project.worktrees(), said).toEqual(staying)
  for (const text of ['ignores: made.local', 'ignores: dist/source.js', 'node_modules/own', 'notes', 'checked out in'])
    expect(said).toContain(text)
  expect(project.refs().match(/before-\d|crew-2|other/g)).toEqual(['crew-2', 'before-1', 'other'])

  expect((await project.swarm('delete')).stdout).toContain('swarm clean')
  inside('untracked', 'rm -r notes dist')
  await project.clean()
  expect(project.worktrees()).toEqual(staying.filter((name) => name !== 'untracked'))
  expect(fs.existsSync(project.state)).toBe(false)
}, 180_000)

test("a user's commit on all stays, and a landing that was undone is not owed", async () => {
  const project = await finished()
  const [ann, bob] = ['ann', 'bob'].map(project.landingOf)
  project.git('checkout', '-q', 'swarm/crew/all')
  project.git('rm', '-q', 'bob.txt')
  project.git('commit', '-qm', 'Undo', '-m', `Swarm-Undoes: ${bob}`)
  project.write('fix', 'mine')
  project.commit()
  project.git('checkout', '-q', 'main')
  project.git('cherry-pick', '-m1', ann)

  expect(await project.clean()).toContain('as it landed: "Work"\n')

  project.git('cherry-pick', 'swarm/crew/all')
  expect(await project.clean()).not.toContain('Kept')
  expect(project.refs()).toBe('')
}, 180_000)

test('it refuses a member and a running team, and needs no git', async () => {
  const project = await createProject({ plugins: [YES], scripts: { lead: [call('Bash', { command: 'seq 50000' })] } })
  const output = join(project.state, 'output/team-lead')
  const host = project.start(['up', '--stay', 'Go'])
  await until(() => fs.existsSync(output))
  expect(await project.swarm('clean')).toMatchObject({ failed: true, stderr: expect.stringContaining('swarm down') })
  await project.swarm('down')
  await host
  const asMember = await project.start(['clean'], { env: { ...project.env, SWARM_MEMBER: 'ann' } })
  expect([asMember.failed, fs.existsSync(output)]).toEqual([true, true])

  expect(await project.start(['clean'], { env: { ...project.env, PATH: project.top } })).toMatchObject({ exitCode: 0 })
  expect(fs.existsSync(output)).toBe(false)
}, 180_000)
