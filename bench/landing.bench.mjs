import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createTeam } from '../dist/index.js'
import { taskList, worktrees } from '../dist/plugins.js'
import { bigProject, committed, msOf } from './big-repo.mjs'
import { median, scratchProject } from './scratch.mjs'

const ROUNDS = 5
const TASKS = 12

async function run({ dir, env }, members, plugins) {
  const config = { name: 'bench', mode: 'bypassPermissions', lead: { agent() {} }, members, plugins }
  const { status, reason } = await createTeam(config, { cwd: dir, home: env.SWARM_HOME, env }).run('Go')
  assert.equal(status, 'done', reason)
}

async function complete(call, id) {
  assert.match((await call('TaskUpdate', { id, status: 'completed' })).text, /has landed/)
}

async function oneFile() {
  const project = committed(bigProject())
  const git = (cwd, ...args) => execFileSync('git', args, { cwd, env: project.env })
  const [side, target] = ['side', 'target'].map((name) => join(project.top, name))
  for (const folder of [side, target]) git(project.dir, 'worktree', 'add', '-q', folder)
  const [ours, bare] = [[], []]
  async function agent({ call }) {
    // The first round makes the checkout of `all`, and is not counted.
    for (let id = 1; id <= ROUNDS + 1; id++) {
      await call('TaskClaim', { id })
      await call('Write', { file_path: `new${id}.txt`, content: 'new\n' })
      fs.writeFileSync(join(side, `new${id}.txt`), 'new\n')
      // Git reads again every file that is as new as its index.
      await sleep(1100)
      ours.push(await msOf(() => complete(call, id)))
      bare.push(
        await msOf(() => {
          git(side, 'add', '-A')
          git(side, 'commit', '-qm', 'New')
          git(target, 'merge', '-q', '--no-ff', '--no-edit', 'side')
        }),
      )
    }
  }
  const tasks = Array.from({ length: ROUNDS + 1 }, (_, n) => ({ subject: `Task ${n}`, owner: 'ann' }))
  await run(project, [{ name: 'ann', worktree: true, agent }], [taskList({ tasks })])
  project.remove()
  return [median(ours.slice(1)), median(bare.slice(1))]
}

/** From the moment when all are ready until the last has landed. */
async function together(parallel) {
  const project = committed(scratchProject({ 'start.txt': 'start\n' }))
  const names = Array.from({ length: TASKS }, (_, n) => `m${n}`)
  let [ready, start, end] = [0, 0, 0]
  async function agent({ member, call }) {
    const id = names.indexOf(member.name) + 1
    await call('TaskClaim', { id })
    await call('Write', { file_path: `${member.name}.txt`, content: 'new\n' })
    if (++ready === TASKS) start = performance.now()
    while (start === 0) await sleep(10)
    await complete(call, id)
    end = performance.now()
  }
  const tasks = taskList({ verify: 'sleep 4', tasks: names.map((owner) => ({ subject: owner, owner })) })
  await run(
    project,
    names.map((name) => ({ name, worktree: true, agent })),
    [tasks, worktrees({ parallel })],
  )
  return (end - start) / 1000
}

export default async function measure() {
  const [ours, bare] = await oneFile()
  const [inTurn, atOnce] = [await together(1), await together(6)]
  return [
    [
      `A landing of one file among 100,000, over a bare add, commit and merge (${Math.round(bare)} ms)`,
      ours / bare,
      'x',
      2,
    ],
    [`12 landings with a 4 s check, \`parallel: 6\` over none (${Math.round(inTurn)} s)`, atOnce / inTurn, 'x', 0.4],
  ]
}
