import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { scratchProject } from '../bench/scratch.mjs'

export const GOAL = 'Move billing from floating-point dollars to integer cents, without changing any invoice total'

/**
 * A git project whose team fills a screen: long names and commands, 30 dependent tasks, landings and a failure.
 * It comes to rest on several requests, or with `finishes` it ends on a long report. Only the model is scripted.
 */
export function sceneProject({ members = 50, finishes = false } = {}) {
  const project = scratchProject({
    'src/billing/total.js': 'export const total = (items) =>\n  items.reduce((sum, item) => sum + item.price, 0)\n',
    'src/billing/refund.js': 'export const refund = (invoice, share) =>\n  invoice.total * share\n',
    'scripts/check-ledger.js': `for (let n = 1; n <= 40; n++) console.log('ok ' + n + ' - ledger entry balances')
console.error('AssertionError: invoice 2291 totals 1999, and its lines total 1998')
process.exit(1)\n`,
    'swarm.config.ts': `${readFileSync(new URL('scene-team.mjs', import.meta.url), 'utf8')}
export default team(${JSON.stringify({ members, finishes })})\n`,
  })
  const git = (...args) => execFileSync('git', args, { cwd: project.dir, env: project.env })
  git('init', '-qb', 'main')
  git('config', 'user.name', 'scene')
  git('config', 'user.email', 'scene@example.com')
  git('add', '-A')
  git('commit', '-qm', 'Add billing')
  return project
}

/** Starts the scene's team, and gives the link to its page. `project.swarm('down')` ends it. */
export function serveScene(project) {
  const lines = createInterface(project.start('up', '--stay', GOAL).stdout)
  return new Promise((resolve, reject) => {
    lines.on('line', (line) => line.includes('token=') && resolve(line.split(' ').at(-1)))
    lines.on('close', () => reject(new Error('The team ended before it served its page.')))
  })
}
