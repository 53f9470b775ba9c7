// `npm start`: runs the repo's own team on a scratch copy of examples/broken-cart.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const args = process.argv.slice(2)
const scratch = mkdtempSync(join(tmpdir(), 'swarm-demo-'))
const project = join(scratch, 'cart')
cpSync('examples/broken-cart', project, { recursive: true })
cpSync('swarm.config.ts', join(project, 'swarm.config.ts'))

const isReal = args.some((arg) => arg.startsWith('--model'))
// The scripted run needs nothing of yours. A real model needs its key.
const { PATH, HOME, TERM, LANG, NO_COLOR } = process.env
const env = { ...(isReal ? process.env : { PATH, HOME, TERM, LANG, NO_COLOR }), SWARM_HOME: join(scratch, 'state') }
const command = [join(process.cwd(), 'dist/swarm.js'), 'up', 'Make the tests pass.', ...args]

process.on('SIGINT', () => {})
const { status } = spawnSync(process.execPath, command, { cwd: project, env, stdio: 'inherit' })
console.error(`\nThe team worked in ${project}`)
if (!isReal)
  console.error(
    'Only the model was scripted: tools, mail and approvals were real.\nFor a real one: npm start -- --model provider/id',
  )
process.exitCode = status ?? 1
