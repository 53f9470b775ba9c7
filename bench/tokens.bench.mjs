import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { scratchProject } from './scratch.mjs'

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

/** A teammate's first request as a chat-completions server gets it. With `saved`, an earlier team left those notes. */
async function firstRequest({ size, saved }) {
  let found
  const server = createServer(async (request, response) => {
    const body = await json(request)
    if (body.messages[0].content.startsWith('You are m0 ')) found ??= body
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
  const members = Array.from({ length: size }, (_, n) => ({
    name: `m${n}`,
    ...(n === 0 && { prompt: 'Go', worktree: true }),
  }))
  const project = scratchProject({
    'swarm.config.ts': `import { taskList } from 'swarmup/plugins'
export default { name: 'bench', model: 'ollama/any', members: ${JSON.stringify(members)}, plugins: [taskList()] }`,
  })
  project.env.OLLAMA_HOST = `127.0.0.1:${server.address().port}`
  const git = (...args) => execFileSync('git', args, { cwd: project.dir, env: project.env })
  git('init', '-qb', 'main')
  git('add', '-A')
  git('-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Start')
  for (let runs = saved ? 2 : 1; runs > 0; runs--) {
    found = undefined
    const host = project.start('up', '--fresh', '--approvals=wait')
    host.stdout.resume()
    assert.equal((await once(host, 'exit'))[0], 0)
  }
  server.close()
  const [{ content: instructions }] = found.messages
  const tools = JSON.stringify(found.tools)
  assert.match(instructions, /worktree/)
  assert.match(tools, /Task/)
  if (saved) assert.equal(instructions.match(/\d+ more: search/g).length, 2)
  return { instructions, tools }
}

export default async function measure() {
  const tokenizer = loadTokenizer()
  const count = (text) => tokenizer.encode(text).length
  const total = ({ instructions, tools }) => count(instructions) + count(tools)
  const full = () => [...notes('team'), ...notes('personal')]
  const plain = await firstRequest({ size: 4 })
  return [
    ['Instructions and tools of a teammate with a worktree and tasks', total(plain), 'tokens', 3000],
    ['Of those, the tools as JSON', count(plain.tools), 'tokens'],
    ['With both memory indexes full', total(await firstRequest({ size: 4, saved: full() })), 'tokens', 3000],
    ['And in a team of 292', total(await firstRequest({ size: 291, saved: full() })), 'tokens', 3000],
  ]
}
