// Makes docs/images/web.png from a real `swarm up`, in Chromium.
// Usage: node scripts/capture-web.mjs [FILE [IDLE_MEMBERS [VIEW [WIDTH [light|dark]]]]]
import { execFileSync } from 'node:child_process'
import { createInterface } from 'node:readline'
import { chromium } from 'playwright-core'
import { sceneProject } from './scene.mjs'

const [path = 'docs/images/web.png', extra = '0', view = 'Tasks', width = '1100', colorScheme = 'light'] =
  process.argv.slice(2)
const project = sceneProject(Number(extra))
const lines = createInterface(project.start('up', '--stay', 'Fix the cart total').stdout)
const link = await new Promise((resolve) =>
  lines.on('line', (line) => line.includes('token=') && resolve(line.split(' ').at(-1))),
)
const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim()
const browser = await chromium.launch({ executablePath, env: project.env })
try {
  const page = await browser.newPage({ viewport: { width: Number(width), height: 620 }, colorScheme })
  await page.goto(link)
  await page.getByRole('button', { name: 'Approve once' }).click({ trial: true })
  await page.getByRole('button', { name: view }).click()
  await page.waitForTimeout(1000)
  await page.screenshot({ path, fullPage: true })
} finally {
  await browser.close()
  project.swarm('down')
}
