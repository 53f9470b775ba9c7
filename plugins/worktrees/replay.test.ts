import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { realSystem } from '../../system/real-system.js'
import { scratch } from '../../tests/support/project.js'
import { gitIn } from './git.js'
import { replay } from './replay.js'

const START = `
  save() { git add -A; git commit -qm "$1"; }
  git init -qb main; git config user.name test; git config user.email test@example.com
  seq 9 > a; save Base; git tag base; git switch -qc all
  { echo one; seq 2 9; } > a; save One; echo two > b; save Two; git switch -q main`

test.for([
  ['nothing', 'touch c; save Mine', 'Two\nOne', []],
  ['a squash, then reworked', 'git merge --squash all; save Squash; echo x | tee a > b; save Rework', '', []],
  [
    'a squash over other edits',
    'echo 10 >> a; save Mine; git merge --squash all; save Squash; rm a b; save Drop',
    '',
    [],
  ],
  ['a rebase', 'touch c; save Mine; git cherry-pick base..all; echo x > a; save Rework', '', []],
  ['the last by cherry-pick', 'git cherry-pick all; echo x > b; save Rework', 'One', []],
  ['the first by a merge', 'git merge all~; echo x > a; save Rework', 'Two', []],
  ['nothing, and conflicts', 'echo x > a; save Mine', 'Two', ['One']],
])('when the user has taken %s, only the rest is carried over', async ([, script, carried, conflicts]) => {
  const dir = scratch()
  const env = { PATH: process.env.PATH, HOME: dir }
  execFileSync('sh', ['-ec', `${START}\n${script}`], { cwd: dir, env, stdio: 'pipe' })
  const git = gitIn({ system: { ...realSystem, env }, secrets: { scrub: (given) => given } }, dir, 'swarm')

  const result = await replay(git, { base: 'base', tip: 'all', head: 'main' })

  expect(await git('log', '--first-parent', '--format=%s', `main..${result.commit}`)).toBe(carried)
  expect(result.conflicts).toEqual(conflicts)
})
