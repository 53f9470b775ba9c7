import { chromium } from 'playwright-core'
import { call } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { needs } from './support/needs.js'
import { createProject, until } from './support/project.js'
import { openScreen } from './support/screen.js'

const holdsAll = `{ name: 'two', apply: (s) => s.hooks.onApprovalAnswer.tap('two', () => ({ pending: 'One more.' })) }`

const newProject = (...plugins) =>
  createProject({
    files: { 'a.txt': 'old\n' },
    scripts: { lead: [call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' })] },
    plugins: [holdsAll, ...plugins],
  })

async function up(project, ...args) {
  const host = project.start(['up', '--stay', ...args])
  await until(() => host.output().includes('waits for approval'))
  const [request] = await project.json('approvals')
  async function kill() {
    host.kill('SIGKILL')
    await host
  }
  return { host, request, kill }
}

test('a partial approval shows, survives a kill, and goes when the diff changes', async () => {
  const project = await newProject()
  const first = await up(project, 'Go')

  expect((await project.swarm('approve', first.request.id, '--always')).all).toContain('still waits')
  await until(() => /Approved by: .+ \(terminal\)\n.*Still needs: two: One more/.test(first.host.output()))
  await first.kill()
  expect((await project.swarm('approvals')).all).toMatch(/├ Approved by: .+ \(terminal\)\n├ Still needs: two: One/)

  const second = await up(project)
  expect(second.request).toMatchObject({ id: first.request.id, answers: [{ approved: true, via: 'terminal' }] })
  expect(await project.json('policy', 'always')).toEqual([])
  await second.kill()

  project.write('a.txt', 'a new first line\nold\n')
  const { request } = await up(project)
  expect(request.id).not.toBe(first.request.id)
  expect(request.answers).toBeUndefined()
})

test("the terminal UI and the page show each other's approvals at once", async (context) => {
  needs(context, 'tmux')
  needs(context, 'chromium')
  const project = await newProject('p.approvalWeb({ port: 0 })')
  const { host, request } = await up(project, 'Go')
  const [link] = await until(() => host.output().match(/http:\S+token=\w+/))
  const browser = await chromium.launch({
    executablePath: project.run('which', 'chromium').stdout,
    env: { PATH: project.env.PATH, HOME: project.env.HOME },
  })
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  await page.goto(link)
  const screen = openScreen(project, ['attach'], { columns: 100, rows: 30 })
  await screen.shows('1 to answer')
  screen.press('C-r')
  await screen.shows('Always adds')

  await page.getByRole('button', { name: 'Approve once' }).click()
  await screen.shows(/Approved by +.+ \(web\)[^]*Still needs +two: One more/)
  screen.type('y\r')
  await page
    .locator('article')
    .getByText(/Approved by: .+ \(web\), .+ \(terminal\)/)
    .waitFor()

  const posed = await page.evaluate(async (id) => {
    const body = JSON.stringify({ approved: true, via: 'chat' })
    return (await fetch(`/api/requests/${id}${location.search}`, { method: 'POST', body })).json()
  }, request.id)
  expect(posed.error).toContain('via')
})
