import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { realSystem } from '../../system/real-system.js'
import { scratch } from '../../tests/support/project.js'
import { gitIn } from './git.js'
import { replay } from './replay.js'
import { landingsOf } from './taken.js'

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
  ['nothing, and conflicts', 'echo x > a; save Mine', '', ['One', 'Two']],
  ['nothing, and conflicts with the last', 'echo x > b; save Mine', 'One', ['Two']],
])('when the user has taken %s, only the rest is carried over', async ([, script, carried, conflicts]) => {
  expect(await carry(`${START}\n${script}`)).toMatchObject({ carried, conflicts })
})

const FEATURES = `${START}; git switch -q all; git reset -q --hard base
  printf 'import x\\nparse one\\nparse two\\nparse three\\n' >> a; echo 'a note on parsing' > notes; save Parser
  printf 'print draft\\n' > b; save Draft
  printf 'print one\\nprint two\\nprint three\\n' > b; save Printer; git switch -q main`
const SQUASH = 'git merge --squash all'
const edit = (file, from, to) => `sed 's/${from}/${to}/' ${file} > new; mv new ${file}`

test.for([
  ['a changed line', `${SQUASH}; ${edit('a', 'parse two', 'mine')}; save Squash`, '', ['Parser', 'Draft']],
  ['a dropped file', `${SQUASH}; rm notes; save Squash`, '', ['Parser', 'Draft']],
  ['an addition to a new file', `${SQUASH}; echo mine >> b; save Squash; rm b; save Drop`, '', ['Draft', 'Printer']],
  ["a formatter's change to every line", `${SQUASH}; ${edit('b', '$', ';')}; save Squash`, '', ['Draft', 'Printer']],
  ["whole landings dropped, under git's message", `${SQUASH}; git rm -qf b; git commit -q --no-edit`, '', []],
  ['only the first landing', `${SQUASH}~2; rm notes; save Squash`, 'Printer\nDraft', ['Parser']],
])('a squash with %s counts as taken', async ([, script, carried, edited]) => {
  expect(await carry(`${FEATURES}\n${script}`)).toEqual({ carried, conflicts: [], edited })
})

test.for([
  ['one line in common', `{ echo 'import x'; seq 9; } > a`, []],
  ['a new file of the same name', 'echo something else > notes', ['Parser', 'Draft', 'Printer']],
  ['the same lines in another file', 'git show all:a > c', []],
])("the user's own commit with %s takes nothing", async ([, script, conflicts]) => {
  const result = await carry(`${FEATURES}\n${script}; save Mine`)

  expect(result).toMatchObject({ conflicts, edited: [], carried: conflicts.length > 0 ? '' : 'Printer\nDraft\nParser' })
})

test('a landing is not taken with another that looks like it', async () => {
  const result = await carry(`${START}; git switch -q all; git reset -q --hard base
    printf 'test\\nfirst\\nend\\n' >> a; save First; printf 'test\\nsecond\\nend\\n' >> a; save Second
    git switch -q main; git merge --squash all~; save Squash`)

  expect(result).toEqual({ carried: 'Second', conflicts: [], edited: [] })
})

async function carry(script) {
  const dir = scratch()
  const env = { PATH: process.env.PATH, HOME: dir }
  execFileSync('sh', ['-ec', script], { cwd: dir, env, stdio: 'pipe' })
  const git = gitIn({ system: { ...realSystem, env }, secrets: { scrub: (given) => given } }, dir, 'swarm')
  const sides = { base: 'base', tip: 'all', head: 'main' }
  const { open, edited } = await landingsOf(git, sides)
  const { commit, conflicts } = await replay(git, sides, open)
  return {
    carried: await git('log', '--first-parent', '--format=%s', `main..${commit}`),
    conflicts: conflicts.map(({ subject }) => subject),
    edited: edited.map(({ subject }) => subject),
  }
}
