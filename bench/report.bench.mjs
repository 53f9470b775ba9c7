import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import { createTeam } from '../dist/index.js'
import { BIN, median, scratchProject } from './scratch.mjs'

/** A finished team whose tasks have each landed a file. The landings are written directly, since real ones take minutes. */
async function finished(count) {
  const project = scratchProject()
  const { dir, env } = project
  const git = (args, input) => execFileSync('git', args, { cwd: dir, env, input })
  const team = createTeam({ name: 'crew', lead: { agent: () => 'Done.' } }, { cwd: dir, home: env.SWARM_HOME, env: {} })
  await team.run('Build it')

  const ids = Array.from({ length: count }, (_, n) => String(n + 1))
  const data = (text) => `data ${text.length}\n${text}\n`
  const commit = (branch, message, file, from = '') =>
    `commit refs/heads/${branch}\ncommitter ann <swarm@localhost> now\n${data(message)}${from}M 644 inline ${file}\n${data(file)}`
  const landing = (id) =>
    commit(
      'swarm/crew/all',
      `Task ${id}: Part\n\nSwarm-Landing: l${id}\n`,
      `src/${id}.js`,
      id === '1' ? 'from refs/heads/main\n' : '',
    )
  git(['init', '-qb', 'main'])
  git(
    ['fast-import', '--quiet', '--date-format=now'],
    [commit('main', 'Start', 'a'), ...ids.map(landing), commit('main', 'Go on', 'b')].join(''),
  )
  git(['update-ref', 'refs/swarm/base/crew', 'main^'])

  const log = (folder, name, entry) => {
    fs.mkdirSync(folder, { recursive: true })
    fs.writeFileSync(join(folder, `${name}.ndjson`), ids.map((id) => `${JSON.stringify(entry(id))}\n`).join(''))
  }
  log(team.paths.tasks, 'tasks', (id) => ({ id, subject: 'Part', status: 'completed', owner: 'ann', blockedBy: [] }))
  log(join(team.paths.team, 'state'), 'landings', (task) => {
    const made = { id: `l${task}`, commit: '', at: Date.now(), member: 'ann', subject: `Task ${task}: Part` }
    return { ...made, task, files: [`src/${task}.js`], checks: ['npm test'] }
  })
  return project
}

async function timed(count) {
  const { top, node } = await finished(count)
  const trace = join(top, 'trace')
  const { stdout } = node([BIN, 'report'], { GIT_TRACE: trace })
  assert.ok(stdout.includes(`${count} landings (${count} files) await merging`) && stdout.includes(`src/${count}.js`))
  const times = Array.from({ length: 3 }, () => {
    const start = performance.now()
    node([BIN, 'report'])
    return performance.now() - start
  })
  return { ms: median(times), calls: fs.readFileSync(trace, 'utf8').match(/built-in: git/g).length }
}

export default async function measure() {
  const [small, large] = [await timed(100), await timed(1000)]
  return [
    ['`swarm report` on 1,000 landed tasks', large.ms, 'ms'],
    ['The same over 100 tasks', large.ms / small.ms, 'x', 12],
    ['Its git calls, beyond those for 100 tasks', large.calls - small.calls, 'calls', 0],
  ]
}
