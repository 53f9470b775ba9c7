import assert from 'node:assert/strict'
import fs from 'node:fs'
import { join } from 'node:path'
import { createTeam } from '../dist/index.js'
import { permissionRules } from '../dist/plugins.js'
import { scratchProject } from './scratch.mjs'

const LINE = 'cd src && git status && grep -n TODO a.ts | head -20 && npm test -- --run'
const many = (count, rule) => Array.from({ length: count }, (_, n) => rule(n))

export default async function measure() {
  const project = scratchProject({ 'src/a.ts': '', 'swarm.config.json': '{ "name": "bench" }' })
  const rules = {
    allow: [...many(99, (n) => `Bash(tool${n} run:*)`), 'Bash(npm test:*)'],
    deny: [...many(50, (n) => `Bash(git verb${n}:*)`), ...many(50, (n) => `Read(secret${n}/**)`)],
  }
  const silent = many(5, (n) => ({
    name: `p${n}`,
    apply: (swarm) => swarm.hooks.onPermissionRequest.tap('p', async () => {}),
  }))
  const team = createTeam(
    { plugins: [permissionRules(rules), silent] },
    { cwd: project.dir, home: project.env.SWARM_HOME, env: {} },
  )
  let start
  for (let n = -1000; n < 3000; n++) {
    if (n === 0) start = performance.now()
    assert.equal((await team.check('Bash', { command: LINE })).behavior, 'allow')
  }
  const each = (performance.now() - start) / 3000

  const call = {
    kind: 'permission',
    toolName: 'Bash',
    toolUseId: 'c',
    description: 'ls src',
    input: { command: 'ls src' },
    access: 'other',
    paths: [],
    commands: [],
  }
  const who = {
    workerId: 'a@bench',
    workerName: 'a',
    teamName: 'bench',
    mode: 'default',
    cwd: project.dir,
    roots: { read: [project.dir], write: [project.dir] },
  }
  const entry = {
    id: 'perm-1',
    ...call,
    ...who,
    status: 'approved',
    createdAt: 1,
    decidedAt: 1,
    behavior: 'allow',
    decidedBy: 'x',
  }
  fs.writeFileSync(join(project.top, 'log'), `${JSON.stringify(entry)}\n`.repeat(100_000))
  const replay = project.swarm('policy', 'replay', '--log', '../log')
  assert.match(replay.stdout, /^0 of 100000/)
  return [
    ['A decision on a line of 5 commands, with 200 rules and 5 plugins', each, 'ms', 0.5],
    ['Peak memory of `policy replay` on 100,000 entries', replay.peakMb, 'MB', 200],
  ]
}
