import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { scratchProject } from './scratch.mjs'

const BUDGET = 3500
const TOPICS = ['billing', 'search', 'login', 'export', 'upload', 'report', 'deploy', 'cache']
const notes = (scope) =>
  Array.from({ length: 25 }, (_, n) => {
    const topic = TOPICS[n % TOPICS.length]
    const content = `The ${topic} tests need a fresh database, so run the migrations before them.`
    return { type: 'project', scope, name: `${scope}-${topic}-${n}`, content }
  })

function loadTokenizer() {
  const cwd = join(import.meta.dirname, 'tokenizer')
  if (!fs.existsSync(join(cwd, 'node_modules/js-tiktoken')))
    execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd, stdio: ['ignore', 2, 2] })
  return createRequire(join(cwd, 'package.json'))('js-tiktoken').getEncoding('o200k_base')
}

const GOAL = 'Make the export of invoices to CSV handle refunds, and add tests for it.'

const byHand =
  (size, allow = []) =>
  (project) => {
    const members = Array.from({ length: size }, (_, n) =>
      n === 0 ? { name: 'coder', prompt: 'Go', worktree: true } : { name: `m${n}` },
    )
    project.write(
      'swarm.config.ts',
      `import { permissionRules, taskList } from 'swarmup/plugins'
export default { name: 'bench', model: 'ollama/any', members: ${JSON.stringify(members)}, plugins: [taskList(), permissionRules(${JSON.stringify({ allow })})] }`,
    )
  }

/** What `swarm init` writes for a run overnight, with a job for the coder. */
function byInit(project) {
  project.swarm('init', '--model', 'ollama/any')
  const config = fs.readFileSync(join(project.dir, 'swarm.config.ts'), 'utf8')
  assert.match(config, /sandbox\(/)
  project.write('swarm.config.ts', config.replace("name: 'coder',", "$& prompt: 'Go',"))
}

/** A teammate's first request as a chat-completions server gets it. With `saved`, an earlier team left those notes. */
async function firstRequest({ configure, saved, goal = GOAL }) {
  let found
  const server = createServer(async (request, response) => {
    const body = await json(request)
    if (body.messages[0].content.startsWith('You are coder ')) found ??= body
    const tool_calls = saved
      ?.splice(0)
      .map((note, index) => ({
        index,
        id: `c${index}`,
        function: { name: 'MemoryWrite', arguments: JSON.stringify(note) },
      }))
    const choice = { delta: { content: 'Done.', tool_calls }, finish_reason: 'stop' }
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\n`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const scripts = { build: 'node -e 0', lint: 'node -e 0', test: 'node -e 0' }
  const project = scratchProject({ 'package.json': JSON.stringify({ name: 'shop', scripts }) })
  project.env.OLLAMA_HOST = `127.0.0.1:${server.address().port}`
  const git = (...args) => execFileSync('git', args, { cwd: project.dir, env: project.env })
  const commit = () => {
    git('add', '-A')
    git('-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Start')
  }
  git('init', '-qb', 'main')
  commit()
  configure(project)
  commit()
  for (let runs = saved ? 2 : 1; runs > 0; runs--) {
    found = undefined
    const host = project.start('up', goal, '--fresh', '--approvals=wait')
    host.stdout.resume()
    assert.equal((await once(host, 'exit'))[0], 0)
  }
  server.close()
  const [{ content: instructions }] = found.messages
  const tools = JSON.stringify(found.tools)
  assert.match(instructions, /worktree/)
  assert.ok(instructions.includes(goal.slice(0, 50)))
  assert.match(tools, /Task/)
  if (saved) assert.equal(instructions.match(/\d+ more: search/g).length, 2)
  return { instructions, tools }
}

export default async function measure() {
  const tokenizer = loadTokenizer()
  const count = (text) => tokenizer.encode(text).length
  const total = ({ instructions, tools }) => count(instructions) + count(tools)
  const full = () => [...notes('team'), ...notes('personal')]
  const rules = Array.from({ length: 300 }, (_, n) => `Bash(make ${TOPICS[n % TOPICS.length]}-${n}:*)`)
  const plain = await firstRequest({ configure: byHand(4) })
  const row = async (label, shape) => [label, total(await firstRequest(shape)), 'tokens', BUDGET]
  return [
    ['Instructions and tools of a teammate with a worktree and tasks', total(plain), 'tokens', BUDGET],
    ['Of those, the tools as JSON', count(plain.tools), 'tokens'],
    await row('With 300 rules and a goal of 70 kB', { configure: byHand(4, rules), goal: GOAL.repeat(1000) }),
    await row('With both memory indexes full, in a team of 292', { configure: byHand(291), saved: full() }),
    await row('The coder of `swarm init`', { configure: byInit }),
    await row('The same with both memory indexes full', { configure: byInit, saved: full() }),
  ]
}
