import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createTeam } from 'swarmup'
import { expect, onTestFinished, test } from 'vitest'
import ciRepair from './ci-repair.js'
import codeReview from './code-review.js'
import migration from './migration.js'

test.each([
  ['migration', migration, 3],
  ['code review', codeReview, 3],
  ['CI repair', ciRepair, 1],
])('the %s config loads, and its members pass their checks', async (_, config, size) => {
  const folder = mkdtempSync(join(tmpdir(), 'swarm-example-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const cwd = join(folder, 'repo')
  const env = { PATH: process.env.PATH, HOME: folder, ANTHROPIC_API_KEY: 'made-up-key' }
  execFileSync('git', ['init', '-q', cwd], { env })
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  execFileSync('git', [...author, 'commit', '-q', '--allow-empty', '-m', 'First'], { cwd, env })
  expect(await createTeam(config, { cwd, env, home: join(folder, 'home') }).diagnose()).toHaveLength(size)
})
