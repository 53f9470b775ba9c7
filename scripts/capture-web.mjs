// Makes docs/images/web.png from a real `swarm up`, in Chromium.
// Usage: node scripts/capture-web.mjs [FILE [VIEW [WIDTH [light|dark]]]]
import { execFileSync } from 'node:child_process'
import { chromium } from 'playwright-core'
import { sceneProject, serveScene } from './scene.mjs'

const [path = 'docs/images/web.png', view = 'Requests', width = '1366', colorScheme = 'light'] = process.argv.slice(2)
const project = sceneProject({ finishes: view === 'Outcome' })
const link = await serveScene(project)
const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim()
const browser = await chromium.launch({ executablePath, env: project.env })
try {
  const page = await browser.newPage({ viewport: { width: Number(width), height: 730 }, colorScheme })
  await page.goto(link)
  await page
    .getByText(view === 'Outcome' ? 'DO NOT MERGE YET' : '3 waiting for you')
    .first()
    .waitFor({ state: 'attached' })
  await page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name: view }).click()
  await page.waitForTimeout(1500)
  await page.screenshot({ path })
} finally {
  await browser.close()
  project.swarm('down')
}
