import { call, say, together } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { refuse } from './support/model-server.js'
import { needs } from './support/needs.js'
import { createProject, isAlive, until } from './support/project.js'

const ALL = 'swarm/crew/all'
const BUILDERS = { ann: 'tmux', bob: 'tmux', cat: 'in-process' }
const IDS = Array.from({ length: 30 }, (_, index) => index + 1)
/** The tasks at which something happens. Tasks 1 and 2 change the same line. */
const AT = { builderKilled: 5, badWork: 7, hostKilled: 10, rateLimit: 27, review: 30 }
const OWNERS = { 1: 'ann', 2: 'bob', [AT.builderKilled]: 'bob', [AT.review]: 'rex' }
const FAULTS = 'BROKEN|^<<<<<<<'
const NOTES = 14
const TOKENS_A_STEP = 110

const tasks = IDS.map((id) => ({
  subject: `Part ${id}`,
  owner: OWNERS[id],
  blockedBy: (id === AT.review ? IDS.slice(0, -1) : [id - 3, id - 4]).filter((blocker) => blocker > 0),
}))
const configWith = (maxTokens) => ({
  mode: 'acceptEdits',
  members: [
    ...Object.entries(BUILDERS).map(([name, backend]) => ({ name, backend, worktree: true })),
    { name: 'rex', mode: 'readOnly' },
  ],
  plugins: [
    `p.taskList(${JSON.stringify({ tasks, verify: `! grep -rE '${FAULTS}' src` })})`,
    `p.budget({ maxTokens: ${maxTokens} })`,
  ],
})

/** The task that a member was last given, and what it has been told since, unless that task is over. */
function taskOf(told) {
  const [, id, since] = /^[^]*(?:You own it now\. Task|You still own task) (\d+)([^]*)$/.exec(told) ?? []
  return id && !new RegExp(`Task ${id} is (already )?completed`).test(since) ? { id: Number(id), since } : undefined
}

const write = (file_path, content) => together(call('Read', { file_path }), call('Write', { file_path, content }))
const complete = (id) => call('TaskUpdate', { id, status: 'completed' })

function build({ told, results }) {
  const task = taskOf(told)
  if (!task) return /No task is ready[^\n]*$/.test(told) ? say('Nothing is ready.') : call('TaskClaim')
  const { id, since } = task
  if (/^(Created|Replaced) /.test(results.at(-1))) return complete(id)
  if (id <= 2) return write('src/shared', since.includes('conflict') ? 'parts 1 and 2\n' : `part ${id}\n`)
  return write(`src/part${id}`, id === AT.badWork && !since.includes('The check') ? 'BROKEN\n' : `part ${id}\n`)
}

function review({ told, results, instructions }) {
  const task = taskOf(told)
  const isDue = told.includes('is yours') && !told.includes(`Task ${AT.review} is completed`)
  if (!task) return isDue ? call('TaskClaim', { id: AT.review }) : say('I only review.')
  const [, landed] = /testing only, is (\S+)\./.exec(instructions)
  return results.at(-1).includes('part 29') ? complete(task.id) : call('Read', { file_path: `${landed}/src/part29` })
}

async function createNight() {
  const seen = { tasks: new Set(), notes: 0, limits: 0 }
  async function builder(request) {
    const id = taskOf(request.told)?.id
    const isFirst = !seen.tasks.has(id)
    seen.tasks.add(id)
    // The test kills the process that waits for this reply.
    if (isFirst && (id === AT.builderKilled || id === AT.hostKilled)) await new Promise(() => {})
    if (id <= 2) await until(() => seen.tasks.has(1) && seen.tasks.has(2))
    if (seen.tasks.has(AT.rateLimit) && seen.limits++ < 5)
      return refuse(429, 'Slow down', { 'retry-after-ms': '200' })()
    return build(request)
  }
  const lead = () => (seen.notes < NOTES ? call('Read', { file_path: `notes/${seen.notes++}` }) : say('Carry on.'))
  const notes = Array.from({ length: NOTES }, (_, n) => [`notes/${n}`, `Note ${n} on the design.\n`.repeat(300)])
  const project = await createProject({
    ...configWith(1_000_000),
    files: { 'src/shared': 'no part\n', '.gitignore': 'swarm.config.ts\n', ...Object.fromEntries(notes) },
    scripts: { lead, rex: review, ...Object.fromEntries(Object.keys(BUILDERS).map((name) => [name, builder])) },
    maxChars: 80_000,
  })
  project.commit()
  return { project, seen }
}

test('an overnight job outlasts kills, rate limits, an overflow and its budget', async (context) => {
  needs(context, 'git', 'tmux')
  const { project, seen } = await createNight()
  const { git, model } = project
  const checkout = () => [git('rev-parse', 'HEAD'), git('status', '--porcelain'), project.read('src/shared')]
  const evening = checkout()
  const pidOf = async (name) => (await project.json('status')).members.find((member) => member.name === name).pid

  const host = project.start(['up', '--json', 'Build all the parts'])
  await until(() => seen.tasks.has(AT.builderKilled))
  process.kill(await pidOf('bob'), 'SIGKILL')
  await until(() => seen.tasks.has(AT.hostKilled) && seen.notes === NOTES)
  const workers = [await pidOf('ann'), await pidOf('bob')]
  host.kill('SIGKILL')
  await host
  await until(() => !workers.some(isAlive))

  // The tasks that wait for the one that was cut off take over 45 steps.
  project.configure(configWith((model.bodies.length + 15) * TOKENS_A_STEP))
  expect(await project.up()).toMatchObject({ status: 'budget', exitCode: 3 })
  expect(checkout()).toEqual(evening)
  project.configure(configWith(1_000_000))
  const morning = await project.up()

  expect(morning, morning.reason).toMatchObject({ status: 'done', exitCode: 0 })
  expect(morning.events).toContainEqual(expect.objectContaining({ type: 'step_end', retryMs: 200 }))
  expect(model.told('lead')).toMatch(/was summarised[^]*Build all the parts[^]*Part 30/)
  expect(model.told('ann') + model.told('bob')).toMatch(/conflict with work that has landed, in:\n- src\/shared/)
  expect(Object.keys(BUILDERS).map(model.told).join()).toContain(`src/part${AT.badWork}:BROKEN`)
  expect((await project.json('tasks')).map(({ status }) => status)).toEqual(IDS.map(() => 'completed'))

  const landings = git('log', '--first-parent', '--reverse', '--format=%H %s', `main..${ALL}`).split('\n')
  const order = landings.map((line) => Number(/ Task (\d+):/.exec(line)?.[1]))
  expect(order.toSorted((a, b) => a - b)).toEqual(IDS.slice(0, -1))
  for (const [index, id] of order.entries())
    expect(order.slice(0, index)).toEqual(expect.arrayContaining(tasks[id - 1].blockedBy))
  const commits = landings.map((line) => line.split(' ')[0])
  expect(project.run('git', 'grep', '-E', FAULTS, ...commits, '--', 'src')).toMatchObject({ exitCode: 1, all: '' })
  expect(checkout()).toEqual(evening)

  expect((await project.swarm('merge')).exitCode).toBe(0)

  expect(project.read('src/shared')).toBe('parts 1 and 2\n')
  for (const id of IDS.slice(2, -1)) expect(project.read(`src/part${id}`)).toBe(`part ${id}\n`)
}, 240_000)
