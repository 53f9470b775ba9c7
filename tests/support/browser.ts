import { chromium } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { needs } from './needs.js'
import { createProject, until } from './project.js'

export const LAPTOP = { width: 1366, height: 650 }
export const PHONE = { width: 390, height: 844 }

/** A team that serves its page and stays up. It takes what `createProject` takes, and `args` for `swarm up`. */
export async function startTeam({ port = 0, plugins = [], args = ['--stay', 'Go'], inGit = false, ...config } = {}) {
  const project = await createProject({ ...config, plugins: [`p.approvalWeb({ port: ${port} })`, ...plugins] })
  if (inGit) project.commit()
  const host = project.start(['up', ...args])
  return { project, host, link: await linkOf(host) }
}

export const linkOf = async (command) => (await until(() => command.output().match(/http:\S+token=\w+/)))[0]

/** Opens a link at a laptop's size. `problems` gathers the page's errors. */
export async function openLink(project, link) {
  const browser = await chromium.launch({
    executablePath: project.run('which', 'chromium').stdout,
    env: { PATH: project.env.PATH, HOME: project.env.HOME },
  })
  onTestFinished(() => browser.close())
  const page = await (await browser.newContext({ viewport: LAPTOP })).newPage()
  const problems = []
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  page.on('pageerror', (error) => problems.push(error.message))
  await page.goto(link)
  const button = (name) => page.getByRole('button', { name, exact: true })
  return {
    page,
    problems,
    button,
    shows: (text) => page.getByText(text).first().waitFor(),
    /** Goes to a view, such as Tasks. */
    go: (title) => press(page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name: title })),
    /** Runs a check at a laptop's size and at a phone's, and ends at the laptop's. */
    async atEachSize(check) {
      for (const size of [LAPTOP, PHONE]) {
        await page.setViewportSize(size)
        await check(size)
      }
      await page.setViewportSize(LAPTOP)
    },
  }
}

/** `startTeam`, then `openLink`. */
export async function openPage(context, config) {
  needs(context, 'chromium')
  const team = await startTeam(config)
  return { ...team, ...(await openLink(team.project, team.link)) }
}

/**
 * Runs in the page. Playwright would scroll any box to reach an element, even one that clips with no scroll bar.
 * This scrolls only what a person can, and only up or down.
 */
function obstacleTo(element) {
  const middle = () => {
    const { left, right, top, bottom } = element.getClientRects()[0] ?? element.getBoundingClientRect()
    return { x: (left + right) / 2, y: (top + bottom) / 2 }
  }
  const isHit = () => element.contains(document.elementFromPoint(middle().x, middle().y))
  for (let box = element.parentElement; box && !isHit(); box = box.parentElement) {
    const { top, height } = box.getBoundingClientRect()
    if (box === document.documentElement) scrollBy(0, middle().y - innerHeight / 2)
    else if (/auto|scroll/.test(getComputedStyle(box).overflowY)) box.scrollTop += middle().y - top - height / 2
  }
  const { left, right } = element.getBoundingClientRect()
  if (left < 0 || right > innerWidth + 1) return `it spans ${left} to ${right} px in a window of ${innerWidth}`
  const cover = document.elementFromPoint(middle().x, middle().y)
  return isHit() ? '' : cover ? `it lies under ${cover.cloneNode().outerHTML}` : 'nothing scrolls to it'
}

/** Checks that a person can get to see an element: within the window's width, and under nothing. */
export async function reach(locator) {
  await expect.poll(() => locator.evaluate(obstacleTo), { message: String(locator) }).toBe('')
}

/** Checks that a control can be reached, and clicks it with the mouse. `{ trial: true }` stops short of the click. */
export async function press(locator, options) {
  await reach(locator)
  await locator.click(options)
}
