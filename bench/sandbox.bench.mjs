import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { createTeam } from '../dist/index.js'
import { permissionRules, sandbox } from '../dist/plugins.js'
import { median, scratchProject } from './scratch.mjs'

export default async function measure() {
  const sources = Array.from({ length: 1000 }, (_, n) => [`src/part${n % 50}/file${n}.ts`, ''])
  const project = scratchProject({ ...Object.fromEntries(sources), '.env': '' })
  execFileSync('git', ['init', '-q'], { cwd: project.dir, env: project.env })
  let member
  let first
  const added = []
  const bare = []

  /** A `trusted` command skips the sandbox, and is otherwise run the same way. */
  async function time(trusted) {
    const start = performance.now()
    const { output } = await member.exec({ argv: ['bash', '-c', 'printf %s "$SANDBOX_RUNTIME"'], trusted })
    assert.equal(output, trusted ? '' : '1')
    return performance.now() - start
  }
  async function turn() {
    first = await time(false)
    for (let n = 0; n < 100; n++) {
      bare.push(await time(true))
      added.push((await time(false)) - bare[n])
    }
    return 'Done'
  }

  const catcher = {
    name: 'bench',
    apply: (swarm) => swarm.hooks.onMemberStart.tap('bench', (it) => void (member = it)),
  }
  const result = await createTeam(
    {
      lead: { agent: { name: 'timer', create: () => ({ turn }) } },
      plugins: [sandbox({ autoAllow: true }), permissionRules({ deny: ['Read(**/.env)'] }), catcher],
    },
    { cwd: project.dir, home: project.env.SWARM_HOME, env: project.env },
  ).run('Go')
  assert.equal(added.length, 100, JSON.stringify(result))
  return [
    ['What the sandbox adds to a command, in a project of 1,000 files with a `Read` rule', median(added), 'ms', 20],
    ['The same command outside the sandbox', median(bare), 'ms'],
    ["A member's first command, which starts its sandbox", first, 'ms'],
  ]
}
