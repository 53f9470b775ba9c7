import fs from 'node:fs'
import { join } from 'node:path'
import { after, call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { clusterProject } from '../../tests/support/cluster.js'
import { needs } from '../../tests/support/needs.js'
import { createProject } from '../../tests/support/project.js'

const ALL = 'swarm/crew/all'
const bash = (command) => call('Bash', { command })
const complete = (id = '1') => call('TaskUpdate', { id, status: 'completed' })
const treeOf = (project, name) =>
  JSON.parse(project.read(join(project.state, 'config.json'))).members.find((member) => member.name === name)
    .worktreePath
const landed = (project) => project.git('diff', '--name-status', `main...${ALL}`).split('\n')

/** A repo in which each scripted member has a worktree and a task. */
async function team(scripts, { files, setup, config = {}, create = createProject } = {}) {
  const names = Object.keys(scripts)
  const tasks = names.map((owner) => ({ subject: `By ${owner}`, owner }))
  const project = await create({
    files: { 'a.txt': 'start\n', ...files },
    mode: 'bypassPermissions',
    members: names.map((name) => ({ name, worktree: true })),
    plugins: [`p.taskList(${JSON.stringify({ tasks })})`, `p.worktrees(${JSON.stringify({ setup })})`],
    scripts,
  })
  project.commit()
  for (const [key, value] of Object.entries(config)) project.git('config', '--global', key, value)
  return project
}

async function afterLanding(command, options) {
  const project = await team({ ann: [bash(command), complete()] }, options)
  expect(await project.up()).toMatchObject({ status: 'done' })
  return project
}

/** Adds the submodule `lib`, whose remote has one more commit. */
function addSubmodule(project) {
  project.git('config', '--global', 'protocol.file.allow', 'always')
  project.run(
    'sh',
    '-c',
    `git init -qb main ../lib && (cd ../lib && echo old > l.txt && git add -A && git commit -qm Old) &&
     git submodule -q add ../lib lib && git config -f .gitmodules submodule.lib.ignore dirty &&
     git -C ../lib commit -qm New --allow-empty`,
  )
  project.commit()
}
const INIT = 'git submodule update --init'

test.for([
  ['edits', INIT, 'echo MINE > lib/l.txt', 'lib is a submodule with changes'],
  ['a commit', INIT, 'cd lib; echo MINE > l.txt; git commit -qam Mine', 'lib is a submodule at the commit'],
  ['files but no checkout', undefined, 'echo MINE > lib/l.txt', 'lib is a submodule that is not checked out'],
])('a submodule with %s is refused, kept and named', async ([, setup, command, refusal]) => {
  const project = await team({ ann: [bash(command), complete()] }, { setup })
  addSubmodule(project)

  expect((await project.up()).status).not.toBe('done')

  expect(project.model.results('ann')[1]).toContain(refusal)
  expect(project.git('rev-list', `main..${ALL}`)).toBe('')
  expect(project.read(join(treeOf(project, 'ann'), 'lib/l.txt'))).toBe('MINE\n')
  expect((await project.swarm('diff', 'ann')).stderr).toContain(refusal)
})

test('a submodule moves to a newer commit of its remote, and a member that lags does not move it back', async () => {
  const project = await team(
    {
      ann: [
        after('READY', bash('git -C lib checkout -q origin/main')),
        complete(),
        call('SendMessage', { to: 'bob', text: 'LANDED' }),
      ],
      bob: [
        call('TaskClaim'),
        call('SendMessage', { to: 'ann', text: 'READY' }),
        say('Paused.'),
        after('LANDED', complete('2')),
      ],
    },
    { setup: INIT },
  )
  addSubmodule(project)
  await project.up()

  expect(project.git('rev-parse', `${ALL}:lib`)).toBe(project.git('-C', '../lib', 'rev-parse', 'HEAD'))
  expect(project.model.told('bob')).toContain('lib is a submodule at the commit')
})

/** Ann makes a repository, and is refused. A change to `.git` needs a person, whose part the test plays. */
async function scaffolded(more, options) {
  function makePlain() {
    const app = project.model.results('ann')[0].trim()
    fs.rmSync(join(app, '.git'), { recursive: true })
    if (more.includes('add app')) project.git('-C', join(app, '..'), 'rm', '--cached', '-f', 'app')
    return complete()
  }
  const make = bash(`git init -q app; cd app; echo x > index.js; pwd; (${more}) 2> /dev/null`)
  const project = await team({ ann: [make, call('TaskClaim'), complete(), makePlain] }, options)
  return project
}

test.for([
  ['no commit', 'true'],
  ['a commit', 'git add -A; git commit -qm First'],
  ['a staged link', 'git add -A; git commit -qm First; git -C .. add app'],
])('a new repository with %s is refused until it is a plain folder', async ([, more]) => {
  const project = await scaffolded(more)

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(project.model.told('ann')).toContain('app is a git repository of its own')
  expect(landed(project)).toEqual(['A\tapp/index.js'])
})

test('a node reports a new repository, and its file outside a sparse checkout lands', async (context) => {
  needs(context, 'nats-server')
  const project = await scaffolded('true', { create: clusterProject, files: { 'out/1': '' } })
  project.git('sparse-checkout', 'set', 'in')
  project.node('one')

  expect(await project.up()).toMatchObject({ status: 'done' })

  expect(project.model.told('ann')).toContain('app is a git repository of its own')
  expect(landed(project)).toEqual(['A\tapp/index.js'])
})

/** Bob's change to `a.txt` meets Ann's. He tries twice to land it as it is, and then runs `resolve`. */
async function conflictIn(attributes, resolve) {
  const project = await team(
    {
      ann: [after('WROTE', bash('echo ann > a.txt')), complete(), call('SendMessage', { to: 'bob', text: 'LANDED' })],
      bob: [
        call('TaskClaim'),
        bash('echo bob > a.txt'),
        call('SendMessage', { to: 'ann', text: 'WROTE' }),
        after('LANDED', complete('2')),
        complete('2'),
        bash(resolve),
        complete('2'),
      ],
    },
    { files: { '.gitattributes': `a.txt ${attributes}\n` } },
  )
  expect(await project.up()).toMatchObject({ status: 'done' })
  expect(landed(project)).toEqual(['M\ta.txt'])
  expect(project.git('log', '-p', '--text', '--first-parent', '-m', ALL)).not.toContain('<<<<<<<')
  return { told: project.model.told('bob'), result: project.git('show', `${ALL}:a.txt`) }
}

test.for(['-diff', 'conflict-marker-size=12'])('markers never land in a file with %s', async (attributes) => {
  expect((await conflictIn(attributes, 'echo both > a.txt')).result).toBe('both')
})

test.for([
  ['cat a.txt.swarm-landed >> a.txt', 'bob\nann'],
  ['mv a.txt.swarm-landed a.txt', 'ann'],
  ['rm a.txt.swarm-landed', 'bob'],
])('a binary conflict stays open until its author chooses, with `%s`', async ([resolve, result]) => {
  expect(await conflictIn('binary', resolve)).toEqual({
    told: expect.stringMatching(/still have conflicts:\n- a\.txt is binary.*no markers.*a\.txt\.swarm-landed/),
    result,
  })
})

test('swarm merge overwrites no ignored file', async () => {
  const project = await afterLanding(
    'echo > .gitignore; mkdir cache logs; for f in keys cache/x logs/new out a.txt; do echo team > $f; done',
    { files: { '.gitignore': 'keys\ncache\nlogs\nout\n' } },
  )
  project.git('rm', '-q', 'a.txt')
  project.write('.git/info/exclude', 'a.txt\n')
  project.commit()
  const mine = ['keys', 'a.txt', 'cache', 'out/x', 'logs/old']
  for (const path of mine) project.write(path, 'mine')

  expect(await project.swarm('merge')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(':\n- a.txt\n- cache\n- keys\n- out\nNothing was merged'),
  })
  expect(mine.map(project.read)).toEqual(mine.map(() => 'mine'))
  project.git('reset', '--hard', 'HEAD~')
  for (const path of ['keys', 'cache', 'out']) fs.rmSync(project.path(path), { recursive: true })
  expect((await project.swarm('merge')).exitCode).toBe(0)
})

test('work lands and is checked under submodule.recurse', async () => {
  const project = await team({ ann: [bash('echo b > b.txt'), complete()] }, { config: { 'submodule.recurse': 'true' } })
  addSubmodule(project)

  expect(await project.up('--check', 'test -f b.txt')).toMatchObject({ status: 'done' })
})

test('a new LF file lands, and is shown, under core.safecrlf', async () => {
  const project = await afterLanding('echo b > b.txt', { config: { 'core.autocrlf': 'true', 'core.safecrlf': 'true' } })
  project.write(join(treeOf(project, 'ann'), 'c.txt'), 'LATER\n')

  expect(landed(project)).toEqual(['A\tb.txt'])
  expect((await project.swarm('diff', 'ann')).stdout).toContain('+LATER')
})

test('a file outside a sparse checkout lands, and those left out are not deleted', async () => {
  const project = await team({ ann: [bash('mkdir new; echo b > new/b'), complete()] }, { files: { 'out/1': '1' } })
  project.git('sparse-checkout', 'set', 'in')

  expect(await project.up()).toMatchObject({ status: 'done' })
  project.write(join(treeOf(project, 'ann'), 'later/c'), 'c\n')

  expect(landed(project)).toEqual(['A\tnew/b'])
  expect((await project.swarm('diff', 'ann')).stdout.match(/^diff .*/gm)).toEqual(['diff --git a/later/c b/later/c'])
})

test('git apply takes swarm diff, whatever the files and the config', async () => {
  const project = await afterLanding(
    String.raw`mkdir src; printf '\0\1' > src/bin; printf 'caf\351\n' > latin; printf '1\nB\n3\n' > a.txt; printf 'z\r\n' > z`,
    { files: { 'a.txt': '1\n2\n3\n', '.gitattributes': '*.txt diff=shout\n' } },
  )
  project.write(
    '../home/.gitconfig',
    '[color]\nui=always\n[diff]\nexternal=echo\nnoprefix=true\ncontext=0\n[diff "shout"]\ntextconv=tac\n',
  )
  const apply = async (...args) => {
    const { stdout } = await project.start(['diff', ...args], {
      encoding: 'buffer',
      stripFinalNewline: false,
      all: false,
    })
    project.write('../patch', stdout)
    expect(project.run('git', 'apply', '--index', '../patch')).toMatchObject({ exitCode: 0 })
  }

  await apply()
  expect(project.git('write-tree')).toBe(project.git('rev-parse', `${ALL}^{tree}`))
  project.write(join(treeOf(project, 'ann'), 'src/bin'), '\0LATER')
  await apply('ann')
  expect(project.read('src/bin')).toBe('\0LATER')
})

test('when the merge settings stop swarm merge, its advice works', async () => {
  const project = await afterLanding('echo b > b.txt')
  project.write('mine', '')
  project.commit()

  for (const [key, value] of [
    ['merge.ff', 'only'],
    ['merge.verifySignatures', 'true'],
    ['branch.main.mergeOptions', '--ff-only --verify-signatures'],
  ]) {
    project.git('config', key, value)
    const { exitCode, stderr } = await project.swarm('merge')
    expect([exitCode, project.exists('b.txt')]).toEqual([1, false])
    project.run('sh', '-c', /git merge .*$/.exec(stderr)[0])
    expect(project.exists('b.txt'), stderr).toBe(true)
    project.git('reset', '--hard', 'HEAD~')
    project.git('config', '--unset', key)
  }
})

test("a branch in the way of the team's, or a checkout of it, is refused with the fix", async () => {
  const project = await team({
    ann: [
      () => {
        project.git('checkout', '-q', ALL)
        return bash('echo b > b.txt')
      },
      complete(),
      () => {
        project.git('checkout', '-q', 'main')
        return complete()
      },
    ],
  })
  const refusal = (text) => ({ exitCode: 2, stderr: expect.stringContaining(text) })
  const checkedOut = `checked out in ${project.dir}. Switch to another branch`

  for (const name of ['swarm', 'swarm/crew']) {
    project.git('branch', name)
    expect(await project.swarm('up')).toMatchObject(refusal(`git branch -m ${name} `))
    project.git('branch', '-d', name)
  }
  expect(await project.up()).toMatchObject({ status: 'done' })
  expect(project.model.results('ann')[1]).toContain(checkedOut)
  project.git('checkout', '-q', ALL)
  expect(await project.swarm('up', 'Go')).toMatchObject(refusal(checkedOut))
})
