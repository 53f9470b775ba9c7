import fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { call, say } from '../testing/index.js'
import { createProject } from './support/project.js'

/** A project whose one job is done. `there` runs a verb in the folder that it is about to get. */
async function finished(config = {}) {
  const project = await createProject({ members: [{ name: 'ann', prompt: 'Go' }], ...config })
  await project.up()
  const moved = join(project.top, 'renamed')
  const there = (...args) => project.start(args, { cwd: moved })
  const teamThere = async () => JSON.parse((await there('status', '--json')).stdout).team
  return { project, moved, there, teamThere, jobs: () => project.model.requests('ann').length }
}

test.each([
  ['crew', 'crew'],
  [undefined, 'project'],
])('a renamed project keeps its team, memory and finished work (name: %s)', async (name, team) => {
  const { project, moved, there, teamThere, jobs } = await finished({ name })
  const [old] = fs.readdirSync(join(project.top, 'state/projects'))
  project.write(`../state/projects/${old}/memory/kept.txt`, 'kept')
  fs.renameSync(project.dir, moved)

  const { exitCode, all } = await there('up')

  expect([exitCode, jobs(), await teamThere()], all).toEqual([0, 1, team])
  expect(all).toContain(`moved from ${project.dir}`)
  const now = fs.readdirSync(join(project.top, 'state/projects')).find((dir) => dir.startsWith('renamed'))
  expect(project.read(`../state/projects/${now}/memory/kept.txt`)).toBe('kept')
  await there('up', 'More')
  expect(await teamThere()).toBe(team)
  expect(project.model.requests('lead').at(-1).instructions).toContain(`moved from ${project.dir}`)
})

test('a copy gets a new team, and a move that is not certain waits for the user', async () => {
  const { project, moved, there, teamThere, jobs } = await finished()
  const copy = join(project.top, 'copy')
  for (const to of [copy, moved]) fs.cpSync(project.dir, to, { recursive: true })
  expect((await project.start(['up'], { cwd: copy })).exitCode).toBe(0)
  expect(jobs()).toBe(2)
  fs.rmSync(project.dir, { recursive: true })

  const refused = await there('up')
  expect([refused.exitCode, jobs()]).toEqual([2, 2])
  expect(refused.all).toContain(`swarm up --moved-from '${project.dir}'`)
  expect((await there('up', '--moved-from', copy)).all).toContain('still there')

  const { exitCode, all } = await there('up', '--moved-from', project.dir)
  expect([exitCode, jobs(), await teamThere()], all).toEqual([0, 2, 'crew'])
})

test("a member's worktree works after a move, and what was not committed is kept", async () => {
  const project = await createProject({
    mode: 'bypassPermissions',
    members: [{ name: 'ann', prompt: 'Go', worktree: true }],
    files: { '.gitignore': 'notes\n' },
    scripts: {
      lead: [say('Fine.'), call('SendMessage', { to: 'ann', text: 'Look' }), say('Sent.')],
      ann: [
        call('Bash', { command: 'echo KEPT > notes' }),
        say('Done.'),
        call('Bash', { command: 'git rev-parse --git-common-dir' }),
        say('Seen.'),
      ],
    },
  })
  project.commit()
  await project.up()
  const moved = join(project.top, 'renamed')
  fs.renameSync(project.dir, moved)

  const { all } = await project.start(['up', 'More'], { cwd: moved })

  expect(project.model.results('ann').at(-1), all).toBe(`${moved}/.git\n`)
  const worktrees = join(project.top, 'state/worktrees')
  expect(fs.readdirSync(worktrees, { recursive: true })).toContainEqual(expect.stringMatching(/^renamed-.*\/notes$/))
})
