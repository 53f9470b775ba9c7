import { after, call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject } from '../../tests/support/project.js'

const write = (file_path, content) => call('Write', { file_path, content })
const complete = (id) => call('TaskUpdate', { id, status: 'completed' })

/** Two tasks have landed, and the second changed the first one's file. */
async function finished() {
  const tasks = [
    { subject: 'Add the parser', owner: 'ann' },
    { subject: 'Add the printer', owner: 'bob', blockedBy: ['1'] },
  ]
  const project = await createProject({
    files: { 'a.txt': 'start\n', '.gitignore': 'node_modules/\n' },
    members: ['ann', 'bob'].map((name) => ({ name, worktree: true, mode: 'acceptEdits' })),
    plugins: [`p.taskList(${JSON.stringify({ tasks })})`],
    scripts: {
      lead: [after('Go further', call('SendMessage', { to: 'ann', text: 'MORE' }))],
      ann: [
        write('parser.js', 'one\n'),
        complete('1'),
        after('MORE', call('Read', { file_path: 'printer.js' })),
        write('printer.js', 'print more\n'),
      ],
      bob: [
        after('Add the printer', call('Read', { file_path: 'parser.js' })),
        write('parser.js', 'two\n'),
        write('printer.js', 'print\n'),
        complete('2'),
      ],
    },
  })
  project.commit()
  expect(await project.up('Build the formatter. Keep it small.')).toMatchObject({ status: 'done' })
  return project
}

const subjects = (project, range) => project.git('log', '--reverse', '--format=%s', range).split('\n')
const stateOf = (project) =>
  [['status', '--porcelain'], ['branch', '-v'], ['worktree', 'list'], ['diff']].map((args) => project.git(...args))

test('a merge that fails halfway changes nothing, and one that works is signed and goes through the hooks', async () => {
  const project = await finished()
  const before = stateOf(project)
  const hook = (name, script) => project.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, 0o755)
  async function refused(text, args, options) {
    const { exitCode, stderr } = await project.start(['merge', ...args], options)
    expect(stderr).toContain(text)
    expect(exitCode).not.toBe(0)
    expect(stateOf(project)).toEqual(before)
  }

  await refused('not both', ['--squash', '--per-task'])
  await refused('already exists', ['--branch', 'main'])
  await refused("can't be a branch's name", ['--branch', 'a..b'])
  const env = Object.fromEntries(Object.entries(project.env).filter(([name]) => !name.startsWith('GIT_')))
  await refused('git config --global user.email', ['--squash'], { env })
  hook('commit-msg', '! grep printer "$1"')
  await refused('commit 2 of 2', ['--per-task'])
  await refused('No branch was made', ['--per-task', '--branch', 'pr'])
  // Detached, the command has a process group of its own, as in a terminal.
  hook('commit-msg', '! grep printer "$1" || kill -INT 0')
  await refused('was stopped', ['--per-task'], { detached: true })
  await refused('was stopped', ['--per-task', '--branch', 'pr'], { detached: true })

  hook('commit-msg', 'echo "Checked: yes" >> "$1"')
  hook('pre-commit', 'grep -q "[a-z]" parser.js || exit 0\nsed -i "s/.*/\\U&/" parser.js\nexit 1')
  const key = `${project.top}/key`
  project.git('config', 'gpg.format', 'ssh')
  project.git('config', 'user.signingKey', key)
  project.git('config', 'commit.gpgSign', 'true')
  await refused('user.signingKey', ['--per-task'])
  project.run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key)
  project.write(`${key}.signers`, `test@example.com ${project.read(`${key}.pub`)}`)
  project.git('config', 'gpg.ssh.allowedSignersFile', `${key}.signers`)

  expect(await project.swarm('merge', '--per-task')).toMatchObject({ exitCode: 0 })

  const format = '--format=%G? %ae %s|%(trailers:key=Swarm-Member,key=Checked,separator=|)'
  expect(project.git('log', '-2', '--reverse', format).split('\n')).toEqual([
    'G test@example.com Add the parser|Swarm-Member: ann|Checked: yes',
    'G test@example.com Add the printer|Swarm-Member: bob|Checked: yes',
  ])
  expect([project.read('parser.js'), project.git('status', '--porcelain')]).toEqual(['TWO\n', ''])
  expect((await project.swarm('diff')).stdout).toBe('')
  expect((await project.swarm('merge', '--squash')).stderr).toContain('nothing to merge')
}, 180_000)

test('a branch leaves a dirty checkout alone, holds its work while it exists, and carries the next goal', async () => {
  const project = await finished()
  project.write('a.txt', 'mine\n')
  project.write('node_modules/.bin/format', '#!/bin/sh\necho formatted > parser.js\n', 0o755)
  project.write('.husky/_/.gitignore', '*\n')
  project.write('.husky/_/pre-commit', '#!/bin/sh\nnode_modules/.bin/format && git add -A\n', 0o755)
  project.git('config', 'core.hooksPath', '.husky/_')

  expect(await project.swarm('merge', '--squash', '--branch', 'first')).toMatchObject({ exitCode: 0 })

  expect(subjects(project, 'main..first')).toEqual(['Build the formatter'])
  expect(project.git('diff', '--name-only', 'main', 'first')).toBe('parser.js\nprinter.js')
  expect(project.git('show', 'first:parser.js')).toBe('formatted')
  expect(project.git('status', '--porcelain')).toBe(' M a.txt')
  expect(project.exists('node_modules/.bin/format')).toBe(true)
  project.git('branch', '-m', 'first', 'pr/one')
  expect(await project.swarm('diff')).toMatchObject({ stdout: '', stderr: expect.stringContaining('pr/one') })

  await project.up('Go further')
  expect((await project.swarm('diff')).stdout).toMatch(/^diff[^]*-print\n\+print more$/)
  expect((await project.swarm('merge', '--per-task', '--branch', 'second')).stdout).toContain('on top of pr/one')
  expect(subjects(project, 'main..second')).toEqual(['Build the formatter', 'Update printer.js'])

  project.git('branch', '-D', 'pr/one', 'second')
  expect(await project.swarm('merge', '--branch', 'plain')).toMatchObject({ exitCode: 0 })
  expect(project.git('diff', 'plain', 'swarm/crew/all')).toBe('')
  project.git('branch', '-D', 'plain')
  await project.swarm('merge', '--squash', '-m', 'feat: format', '--branch', 'again')
  expect(subjects(project, 'main..again')).toEqual(['feat: format'])
  expect(project.git('show', 'again:printer.js')).toBe('print more')

  await project.swarm('clean')
  expect((await project.swarm('merge')).stderr).toContain('no work left to take')
  expect(project.git('show', 'again:printer.js')).toBe('print more')
}, 180_000)
