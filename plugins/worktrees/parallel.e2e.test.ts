import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject, until } from '../../tests/support/project.js'
import { processesOf } from '../../tests/support/soak-checks.js'

const ALL = 'swarm/crew/all'
// A check notes what it sees and leaves a file behind. It ends when the test lets it, and fails on `bad`, or on `x` with `y`.
const CHECK = `me=$(basename "$PWD")
seen=$(echo *.txt); echo "$seen" > litter
echo "$me: $seen" >> "$HOME/checks"
until [ -e "$HOME/free" ] || [ -e "$HOME/free-$me" ]; do sleep 0.05; done
[ ! -e bad.txt ] && { [ ! -e x.txt ] || [ ! -e y.txt ]; } && rm litter && git rev-parse HEAD^{tree} >> "$HOME/passed"`

/** Each member writes its files, and hands in its task when the test says so. */
async function startTrain(work, options = '{ parallel: 3 }') {
  const names = Object.keys(work)
  const script = (name, index) => [
    call('TaskClaim', { id: index + 1 }),
    call('Bash', { command: `${work[name]}; until [ -e "$HOME/go-${name}" ]; do sleep 0.05; done` }),
    call('TaskUpdate', { id: index + 1, status: 'completed' }),
    call('Bash', {
      command: 'echo *.txt; git branch --show-current; cat litter; touch "$HOME/end-$(basename "$PWD")"; sleep 600',
    }),
    say('Done.'),
  ]
  const tasks = names.map((owner) => ({ subject: owner, owner }))
  const project = await createProject({
    name: 'crew',
    files: { 'check.sh': CHECK, 'start.txt': 'start\n' },
    mode: 'bypassPermissions',
    members: names.map((name) => ({ name, worktree: true })),
    plugins: [`p.worktrees(${options})`, `p.taskList(${JSON.stringify({ verify: 'sh check.sh', tasks })})`],
    scripts: Object.fromEntries(names.map((name, index) => [name, script(name, index)])),
  })
  project.commit()
  const host = project.start(['up', 'Go'])
  const home = (name) => `${project.env.HOME}/${name}`
  const lines = (name) => (project.exists(home(name)) ? project.read(home(name)).trim().split('\n') : [])
  const touch = (name) => project.write(home(name), '')
  const folderOf = (name) =>
    new RegExp(`^worktree (.*/${name})$`, 'm').exec(project.git('worktree', 'list', '--porcelain'))[1]
  return {
    project,
    host,
    touch,
    checks: () => lines('checks'),
    filesOf: (name) => project.run('ls', '-I', 'swarm.config.ts', folderOf(name)).stdout.split('\n').join(' '),
    async board(...some) {
      for (const name of some) {
        touch(`go-${name}`)
        await until(() => lines('checks').some((line) => line.startsWith(`${name}:`)))
      }
    },
    /** Lets all checks end, and gives the subjects that landed, in order. */
    async finish() {
      touch('free')
      await until(() => names.every((name) => project.exists(home(`end-${name}`))))
      const landings = project.git('log', '--first-parent', '--reverse', '--format=%T %an', `main..${ALL}`).split('\n')
      expect(lines('passed')).toEqual(expect.arrayContaining(landings.map((line) => line.split(' ')[0])))
      return landings.map((line) => line.split(' ')[1])
    },
    told: (name) => project.model.results(name)[2],
  }
}

test('checks run at once, each on the work ahead of it, up to the limit', async () => {
  const train = await startTrain({ ann: 'touch a.txt', bob: 'touch b.txt', cat: 'touch c.txt', dan: 'touch d.txt' })
  await train.board('ann', 'bob', 'cat')
  train.touch('go-dan')
  train.touch('free-cat')
  await until(() => train.filesOf('cat') === 'c.txt check.sh start.txt')

  expect(train.checks()).toEqual([
    'ann: a.txt start.txt',
    'bob: a.txt b.txt start.txt',
    'cat: a.txt b.txt c.txt start.txt',
  ])
  expect(train.project.git('rev-parse', ALL)).toBe(train.project.git('rev-parse', 'main'))
  expect(await train.finish()).toEqual(['ann', 'bob', 'cat', 'dan'])
  expect(train.checks()).toHaveLength(4)
  expect(train.told('cat')).toMatch(/has landed(?!.*[ab]\.txt).*c\.txt/s)
})

test('those behind a failure are checked again without it, and keep nothing of it', async () => {
  const train = await startTrain({ ann: 'touch a.txt', bob: 'touch bad.txt', cat: 'touch c.txt' })
  await train.board('ann', 'bob', 'cat')

  expect(await train.finish()).toEqual(['ann', 'cat'])
  expect(train.checks().slice(2)).toEqual(['cat: a.txt bad.txt c.txt start.txt', 'cat: a.txt c.txt start.txt'])
  expect(train.told('bob')).toContain('failed')
  expect(train.filesOf('cat')).not.toMatch(/bad|litter/)
  expect(train.project.git('log', '--format=', '--name-only', ALL, 'swarm/crew/cat')).not.toMatch(/bad|litter/)
})

test('work that fails only with what is ahead goes back to its author with those files', async () => {
  const train = await startTrain({ ann: 'touch x.txt', bob: 'touch y.txt' })
  await train.board('ann', 'bob')

  expect(await train.finish()).toEqual(['ann'])
  expect([train.told('bob'), train.filesOf('bob')]).toEqual([
    expect.stringContaining('failed'),
    'check.sh start.txt x.txt y.txt',
  ])
})

test.for([
  ['a conflict', 'echo ann > start.txt', 'echo bob > start.txt'],
  ['a new lock file', 'touch yarn.lock', 'touch b.txt'],
  ['a new ignore rule', 'echo litter > .gitignore', 'touch b.txt'],
  ['a change to what setup made', 'echo ann > made', 'touch b.txt'],
])('%s with work ahead waits for it, and is no more if that fails', async ([, ann, bob]) => {
  const train = await startTrain({ ann: `${ann}; touch bad.txt`, bob }, "{ parallel: 3, setup: 'echo setup > made' }")
  await train.board('ann')
  train.touch('go-bob')
  await until(() => train.project.git('log', '-1', '--format=%an', 'swarm/crew/bob') === 'bob')

  expect(await train.finish()).toEqual(['bob'])
  expect(train.checks().join()).not.toMatch(/bob:.*bad/)
})

test('a host that is killed during the checks leaves no work of one with another', async () => {
  const train = await startTrain({ ann: 'touch bad.txt', bob: 'touch b.txt' })
  await train.board('ann', 'bob')
  train.host.kill('SIGKILL')
  await until(() => processesOf(train.project).length === 0)
  expect(train.project.git('ls-tree', '--name-only', 'swarm/crew/bob')).not.toContain('bad')

  expect(train.filesOf('bob')).toContain('bad.txt')

  train.project.start(['up'])

  await until(() => train.filesOf('bob') === 'b.txt check.sh start.txt')
  await until(() => train.project.git('worktree', 'list').includes('[swarm/crew/bob]'))
})
