import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findTeam } from '../../system/find-team.js'
import { storedTasks } from '../../lib/task.js'
import { ALL, BUILDER, MOVES, trapGit, userOf } from '../../tests/support/git-soak.js'
import { createProject, until } from '../../tests/support/project.js'
import { processesOf } from '../../tests/support/soak-checks.js'

// The seed fixes what the user does, and at which git step the host dies. The order of the members' steps is up to the machine.
const ROUNDS = Number(process.env.SOAK_ROUNDS ?? 4)
const SEED = Number(process.env.SOAK_SEED ?? 1)
/** Then a new project begins, so that a round costs the same however many there are. */
const ROUNDS_A_PROJECT = 10
const NAMES = ['ann', 'bob', 'cat']
/** Slow enough for landings to overlap. */
const VERIFY = 'sleep 0.3; ! ls *.bad'

const move = fc.constantFrom('nothing', ...MOVES)
const round = fc.record({
  before: move,
  during: move,
  whileDown: move,
  pick: fc.nat(5),
  afterMs: fc.nat(400),
  kill: fc.constantFrom('before', 'after', 'ref-lock', 'index-lock', 'any time'),
  step: fc.integer({ min: 1, max: 90 }),
  clash: fc.boolean(),
  parallel: fc.constantFrom(1, 3),
})

async function createSoak() {
  const project = await createProject({ files: { 'notes.txt': 'start\n' } })
  project.write(
    'swarm.config.ts',
    `import { taskList, worktrees } from 'swarmup/plugins'
const yes = { name: 'yes', apply: ({ hooks }) => hooks.onPermissionRequest.tap('yes', () => ({ behavior: 'allow' })) }
export default {
  name: 'crew',
  lead: { agent: () => {} },
  members: ${JSON.stringify(NAMES)}.map((name) => ({ name, worktree: true, agent: ${BUILDER} })),
  plugins: [yes, worktrees(JSON.parse(process.env.OPTIONS)), taskList({ verify: ${JSON.stringify(VERIFY)}, tasks: JSON.parse(process.env.TASKS) })],
}\n`,
  )
  project.commit()
  project.git('branch', 'topic')
  const [trap, user] = [trapGit(project), userOf(project)]

  async function play(number, { before, during, whileDown, pick, afterMs, kill, step, clash, parallel }) {
    const tasks = NAMES.map((owner) => ({ subject: `r${number}-${owner}${clash ? '-clash' : ''}`, owner }))
    const env = { ...trap.env, TASKS: JSON.stringify(tasks), OPTIONS: JSON.stringify({ parallel }) }
    const up = () => project.start(['up', `Goal ${number}`], { env })
    user.act(before, pick)
    let host = up()
    if (kill !== 'any time') trap.arm(kill, step, host.pid)
    await Promise.race([host, new Promise((resolve) => host.all.once('data', resolve))])
    await sleep(afterMs)
    user.act(during, pick)
    if (kill === 'any time') await sleep(step * 30).then(() => host.kill('SIGKILL'))
    const wasKilled = (await host).signal === 'SIGKILL'
    trap.disarm()
    if (wasKilled) {
      await until(() => processesOf(project).length === 0)
      user.act(whileDown, pick)
    }
    // A member may fail when its worktree goes from under it. The next start must mend that.
    if ((await host).exitCode !== 0) host = up()
    const { exitCode, all } = await host
    const completed = storedTasks(findTeam({ cwd: project.dir, home: project.env.SWARM_HOME }))
      .filter(({ status }) => status === 'completed')
      .map(({ subject }) => subject)
    const failed = project.git(
      'log',
      '--first-parent',
      '-m',
      '--format=',
      '--name-only',
      `--glob=refs/heads/${ALL}*`,
      '--',
      '*.bad',
    )
    const faults = [
      ...user.faults(completed),
      ...(failed ? [`landed a failure: ${failed}`] : []),
      ...(exitCode === 0 ? [] : [`not done: ${all}`]),
    ]
    return { wasKilled, completed, faults }
  }
  return { project, user, play }
}

const rounds = fc.sample(round, { seed: SEED, numRuns: ROUNDS, unbiased: true })
const starts = rounds.map((_, index) => index).filter((index) => index % ROUNDS_A_PROJECT === 0)

test.for(starts)(
  `from round %i of seed ${SEED}, kills and a busy user lose nothing of the user's and no completed task`,
  { timeout: 120_000 + ROUNDS_A_PROJECT * 20_000 },
  async (start) => {
    const { play } = await createSoak()
    const totals = { kills: 0, tasks: 0 }
    for (const [index, plan] of rounds.slice(start, start + ROUNDS_A_PROJECT).entries()) {
      const { wasKilled, completed, faults } = await play(start + index, plan)
      expect(faults, `round ${start + index}: ${JSON.stringify(plan)}`).toEqual([])
      totals.kills += Number(wasKilled)
      totals.tasks += completed.length
    }
    console.log(totals)
    expect(totals.tasks).toBeGreaterThan(0)
  },
)

test('the checks notice each kind of fault', async () => {
  const { project, user } = await createSoak()
  project.git('branch', ALL)
  user.act('commit')
  user.act('edit')
  user.act('commit on all')
  expect(user.faults([])).toEqual([])

  project.git('reset', '--hard', 'HEAD~')
  project.git('switch', 'topic')
  project.git('branch', '-f', ALL, 'main')
  project.write('.git/index.lock', '')

  expect(user.faults(['r1-ann'])).toEqual([
    ...['branches', 'HEAD', 'index', 'locks', 'files'].map((what) => `changed: the user's ${what}`),
    'not on all: fix-3.txt',
    'not on all: r1-ann.txt',
  ])
})
