// Makes docs/images/web.png from a real `swarm up`, in Chromium. web-outcome.png is the view Outcome, dark.
// Usage: node scripts/capture-web.mjs [FILE [VIEW [WIDTH [light|dark]]]]
import { execFileSync } from 'node:child_process'
import { chromium } from 'playwright-core'
import { sceneProject, serveScene } from './scene.mjs'

const [path = 'docs/images/web.png', view = 'Feed', width = '1366', colorScheme = 'light'] = process.argv.slice(2)
const project = sceneProject({ finishes: view === 'Outcome' })
const link = await serveScene(project)
const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim()
const browser = await chromium.launch({ executablePath, env: project.env })
try {
  const page = await browser.newPage({ viewport: { width: Number(width), height: 800 }, colorScheme })
  await page.goto(link)
  const isOutcome = view === 'Outcome'
  await page.getByText(isOutcome ? 'The run is done' : '3 waiting for you').waitFor()
  await page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name: view }).click()
  if (isOutcome) await page.getByRole('group', { name: "The lead's report" }).waitFor()
  await page.waitForTimeout(1500)
  await page.screenshot({ path })
} finally {
  await browser.close()
  project.swarm('down')
}
