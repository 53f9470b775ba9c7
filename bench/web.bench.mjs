import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { chromium } from 'playwright-core'
import { fileText } from './fake-model.mjs'
import { median, scratchProject } from './scratch.mjs'

const [MEMBERS, STEPS, COPIES] = [50, 10, 100]

const CONFIG = `import { approvalWeb } from 'swarmup/plugins'
import { fakeModel } from ${JSON.stringify(join(import.meta.dirname, 'fake-model.mjs'))}
export default {
  name: 'bench',
  model: fakeModel(${STEPS}),
  members: Array.from({ length: ${MEMBERS} }, (_, n) => ({ name: 'm' + n, prompt: 'Read' })),
  plugins: [approvalWeb()],
}`

/** A short real run, whose transcripts and audit log are then repeated. Each call has 4 KB of result. */
function longTeam() {
  const project = scratchProject({ 'swarm.config.ts': CONFIG })
  for (let n = 0; n < STEPS; n++) project.write(`files/${n}`, fileText(n))
  project.swarm('up')
  const state = join(project.env.SWARM_HOME, 'teams/bench')
  const repeat = (path) => {
    const text = fs.readFileSync(join(state, path), 'utf8')
    fs.writeFileSync(join(state, path), text.repeat(COPIES))
    return (text.match(/"kind":"(reply|result)"/g)?.length ?? 0) * COPIES
  }
  const entries = fs.readdirSync(join(state, 'transcripts')).map((name) => repeat(`transcripts/${name}`))
  assert.ok(entries.reduce((sum, count) => sum + count) >= 100_000)
  repeat('permissions/audit.ndjson')
  return project
}

async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The first visit to a server that has just started, so nothing has been read yet. */
async function visit(browser, project, args) {
  const server = project.start(...args)
  const page = await browser.newPage()
  try {
    let link
    for await (const line of createInterface(server.stdout)) if ((link = /http:\S+token=\w+/.exec(line)?.[0])) break
    server.stdout.resume()
    const go = (title) => page.locator(`nav [aria-label=${title}]`).dispatchEvent('click')
    const shows = (selector) => page.waitForFunction((wanted) => document.querySelector(wanted), selector)
    const usable = await timed(async () => {
      await page.goto(link, { waitUntil: 'commit' })
      await go('Feed')
      await page.waitForFunction(() => /files\/\d/.test(document.querySelector('.panels').textContent))
    })
    const audit = await timed(() => go('Audit').then(() => shows('.decision')))
    assert.match(await page.locator('.panels [role=status]').textContent(), /^200 of 5\d{4}$/)
    return { usable, audit }
  } finally {
    await page.close()
    server.kill()
    await once(server, 'exit')
  }
}

export default async function measure() {
  const project = longTeam()
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim()
  const browser = await chromium.launch({ executablePath, env: project.env })
  const rows = []
  try {
    for (const [state, args] of Object.entries({ running: ['up', '--stay'], stopped: ['web'] })) {
      const visits = []
      for (let round = 0; round < 3; round++) visits.push(await visit(browser, project, args))
      const of = (key) => median(visits.map((each) => each[key]))
      rows.push(
        [`The page shows the feed of a ${state} team with 100,000 history entries`, of('usable'), 'ms', 1000],
        ['Then its audit log of 50,000 decisions', of('audit'), 'ms', 1000],
      )
    }
  } finally {
    await browser.close()
  }
  return rows
}
