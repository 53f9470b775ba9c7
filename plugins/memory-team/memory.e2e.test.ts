import { expect, test } from 'vitest'
import { after, call, say } from '../../testing/index.js'
import { createProject } from '../../tests/support/project.js'

const plugins = ["p.teamMemory({ dir: 'notes' })"]

test('a team and several commands write at once, and lose no entry or index line', async () => {
  const lead = Array.from({ length: 30 }, (_, n) =>
    call('MemoryWrite', { type: 'project', name: `t${n}`, content: 'x' }),
  )
  const project = await createProject({ plugins, scripts: { lead } })
  await Promise.all([project.up('Go'), ...['a', 'b', 'c'].map((name) => project.swarm('memory', 'add', name, 'x'))])
  expect(project.read('notes/MEMORY.md').trim().split('\n')).toHaveLength(33)
  expect(await project.json('memory')).toHaveLength(33)
})

test('swarm memory adds, shows and removes, and refuses a key', async () => {
  const project = await createProject({ plugins })
  await project.swarm('memory', 'add', 'build', '--', '-j4', 'is fastest')
  expect(await project.json('memory', 'show', 'build')).toMatchObject([{ content: '-j4 is fastest' }])
  expect((await project.swarm('memory', 'add', 'key', project.env.TEST_KEY)).exitCode).toBe(2)
  await project.swarm('memory', 'remove', 'build')
  expect((await project.swarm('memory')).stdout).toContain('Memory is empty')
})

test("a member can't write to its worktree's copy of the team folder", async () => {
  const write = (file_path) => call('Write', { file_path, content: 'x' })
  const project = await createProject({
    plugins,
    members: [{ name: 'ann', prompt: 'Go', worktree: true, mode: 'acceptEdits' }],
    scripts: { ann: [write('notes/shared_a.md'), write('NOTE\u017f/b.md'), write('other.md')] },
  })
  project.commit()
  await project.up()
  expect(project.model.results('ann')[0]).toContain('is team memory')
  expect(project.git('ls-tree', '-r', '--name-only', 'swarm/crew/all')).toBe('other.md\nswarm.config.ts')
})

test('in a team with worktrees, entries land with the work, and everyone reads them meanwhile', async () => {
  const note = (name) => call('MemoryWrite', { type: 'project', name, content: `About ${name}` })
  const project = await createProject({
    plugins,
    files: { 'notes/shared_old.md': 'Old\n' },
    members: [{ name: 'ann', prompt: 'Go', worktree: true, mode: 'acceptEdits' }],
    scripts: {
      ann: [
        note('build'),
        call('MemoryRead', { name: 'old' }),
        call('MemoryDelete', { name: 'old' }),
        call('Write', { file_path: 'a', content: 'a' }),
        say('NOTED'),
      ],
      lead: [after('NOTED', call('MemoryRead', {})), call('MemoryRead', { name: 'mine' }), note('mine')],
    },
  })
  project.commit()
  project.write('notes/shared_mine.md', 'Mine\n')

  expect(await project.up()).toMatchObject({ status: 'done' })

  const [list, , refusal] = project.model.results('lead')
  expect(list).toBe('build (team, project): About build\nmine (team, project): Mine')
  expect(refusal).toContain('under another name')
  expect(project.git('status', '--porcelain')).toBe('?? notes/shared_mine.md')
  expect((await project.swarm('merge')).exitCode).toBe(0)
  expect(project.git('ls-files', 'a', 'notes')).toBe('a\nnotes/MEMORY.md\nnotes/shared_build.md')
})
