import { after, call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject } from '../../tests/support/project.js'

const write = (file_path, content) => call('Write', { file_path, content })
const bash = (command) => call('Bash', { command })
const mail = (to, text) => call('SendMessage', { to, text })
const builder = (name, more) => ({ name, worktree: true, mode: 'acceptEdits', ...more })
const viewOf = (project) => /^worktree (.*\/all)$/m.exec(project.git('worktree', 'list', '--porcelain'))[1]
const files = { '.gitignore': 'deps\nout\n', 'yarn.lock': 'v1\n', 'src/a.txt': 'start\n' }
const SETUP = "p.worktrees({ setup: 'cat *.lock >> deps; ! grep BROKEN deps' })"

test('a read-only lead tests landed work in the sandbox, and is told how to have it mended', async (context) => {
  needs(context, 'bwrap', 'socat', 'rg')
  const inView = (command) => () => bash(`cd ${viewOf(project)} && ${command}`)
  const project = await createProject({
    files: { ...files, 'check.sh': 'cp deps out && cat out && echo left > src/a.txt && chmod a-w src\n' },
    lead: { mode: 'readOnly' },
    members: [builder('ann', { prompt: 'Go' })],
    plugins: ['p.sandbox({ autoAllow: true })', SETUP],
    scripts: {
      ann: [
        write('src/a.txt', 'tpyo\n'),
        say('FIRST'),
        after('MEND', write('src/a.txt', 'typo\n')),
        write('yarn.lock', 'v2\n'),
        say('SECOND'),
      ],
      lead: [
        bash('ls'),
        after('FIRST', inView('sh check.sh')),
        bash('touch mine'),
        () => write(`${viewOf(project)}/src/a.txt`, 'typo\n'),
        write('src/a.txt', 'typo\n'),
        mail('ann', 'MEND'),
        after('SECOND', inView('cat src/a.txt && tail -1 deps')),
      ],
    },
  })
  project.commit()

  expect(await project.up('Go')).toMatchObject({ status: 'done' })

  const [, tested, outside, inAll, inCheckout, , again] = project.model.results('lead')
  expect(tested.trim()).toBe('v1')
  expect(outside).toContain('Read-only')
  expect(inAll).toMatch(/only for reading and testing.*as a task to a teammate/)
  expect(inCheckout).toMatch(/lacks work that has landed.*as a task to a teammate/)
  expect(again).toContain('typo\nv2')
  expect(project.git('status', '--porcelain')).toBe('')
})

test('setup runs again only when a landing changes a lock file, and its failure is told', async () => {
  const project = await createProject({
    files,
    members: [builder('ann'), builder('bob', { prompt: 'Go' })],
    plugins: [SETUP],
    scripts: {
      bob: [
        mail('ann', 'ONE'),
        after('PLAIN', call('TaskList')),
        mail('ann', 'TWO'),
        say('WAITING'),
        after('LOCKED', call('Read', { file_path: 'deps' })),
      ],
      ann: [
        write('b.txt', 'b'),
        mail('bob', 'PLAIN'),
        after('TWO', write('yarn.lock', 'BROKEN\n')),
        mail('bob', 'LOCKED'),
        mail('team-lead', 'Look'),
      ],
    },
  })
  project.commit()

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(project.model.results('bob').at(-1).trim()).toBe('v1\nBROKEN')
  expect(project.model.told('bob')).toMatch(/out of date.*setup.*BROKEN/s)
  expect(project.model.told('lead')).toMatch(/lack of dependencies.*BROKEN/s)
})
