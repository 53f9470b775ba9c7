import { call, say } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { linkOf, openPage, press, reach } from '../../tests/support/browser.js'
import { refuse } from '../../tests/support/model-server.js'

const bash = (command) => call('Bash', { command })
const price = (input) => ({ input, output: 0 })
const isWhole = (element) => element.scrollWidth <= element.clientWidth && element.scrollHeight <= element.clientHeight

test('among 50 long names, trouble comes first, spend ranks by cost, and every view fits', async (context) => {
  const names = Array.from({ length: 49 }, (_, n) => `subscriptions-integration-tester-${n + 1}`)
  const [unpriced, cheap, dear, failed, waiting] = [2, 5, 8, 41, 47].map((n) => names[n])
  const prices = { [cheap]: price(1000), [dear]: price(9000), [failed]: price(100), [waiting]: price(200) }
  const read = call('Read', { file_path: 'a.txt' })
  const scripts = {
    [unpriced]: [read, read, read, say('Read it.')],
    [cheap]: [read, say('Read it.')],
    [dear]: [say('Nothing to do.')],
    [failed]: [refuse(400, 'This key has reached its monthly limit.')],
    [waiting]: [bash('touch invoices')],
  }
  const { page, problems, button, go, atEachSize } = await openPage(context, {
    files: { 'a.txt': 'a\n' },
    lead: { price: price(1) },
    members: names.map((name) => ({ name, price: prices[name], prompt: scripts[name] && 'Go' })),
    scripts,
  })
  const rows = page.getByRole('region', { name: 'Members' }).getByRole('button')
  await expect.poll(() => rows.nth(0).textContent()).toMatch(new RegExp(`^${failed}.*failed.*monthly limit`))
  await expect.poll(() => rows.nth(1).textContent()).toMatch(new RegExp(`^${waiting}.*waiting.*touch invoices`))

  await atEachSize(async ({ width }) => {
    for (const name of [failed, names.at(-1)]) {
      const label = rows.getByText(name, { exact: true })
      expect(await label.evaluate(isWhole)).toBe(true)
      await press(label)
      await reach(page.getByRole('heading', { name, exact: true }))
    }
    await press(button('1 failed'))
    await reach(page.getByRole('heading', { name: failed, exact: true }))

    await go('Spend')
    const spend = page.locator('.spending tbody tr')
    const ranked = async () => (await spend.getByRole('button').allTextContents()).slice(0, 5)
    await expect.poll(ranked).toEqual([dear, cheap, waiting, 'team-lead', unpriced])
    await reach(spend.nth(0).getByText('$0.90'))
    await reach(spend.nth(4).getByText('no price'))
    await reach(page.getByRole('banner').getByText('$1.12+'))

    for (const title of ['Requests', 'Tasks', 'Outcome', 'Changes', 'Timeline', 'Audit', 'Feed']) {
      await go(title)
      expect(await page.evaluate(() => document.documentElement.scrollWidth), title).toBe(width)
    }
  })

  for (const size of [
    { width: 1536, height: 730 },
    { width: 1000, height: 500 },
  ]) {
    await page.setViewportSize(size)
    for (const control of [button('Approve once'), button('Reject'), page.getByLabel('Message'), rows.last()])
      await press(control, { trial: true })
  }
  await page.getByLabel('Find a member').fill('FAILED')
  await expect.poll(() => rows.count()).toBe(1)
  expect(problems).toEqual([])
})

test('the audit follows answers by itself, and names the rule that decided', async (context) => {
  const { project, page, shows, go, atEachSize } = await openPage(context, {
    scripts: { lead: [bash('touch a'), bash('mkdir b'), bash('mkdir b'), bash('rm a')] },
    plugins: ["p.permissionRules({ allow: ['Bash(touch:*)'] })"],
  })
  await shows('1 waiting for you')
  await go('Audit')
  const rows = page.getByRole('list', { name: 'Decisions' }).getByRole('listitem')
  await expect.poll(() => rows.allTextContents()).toEqual([expect.stringContaining('under Bash(touch:*)')])

  const [{ id }] = await project.json('approvals')
  await project.swarm('approve', id, '--always')

  await atEachSize(async () => {
    await reach(rows.filter({ hasText: /allow.*Bash: mkdir b.*with the rule/ }).getByText('Bash(mkdir b)'))
    await reach(rows.filter({ hasText: /allow.*Bash: mkdir b.*under/ }).getByText('Bash(mkdir b)'))
    await press(page.getByLabel('Filter'))
  })
  expect(await rows.filter({ hasText: 'No rule covers' }).count()).toBe(0)
})

test('the counts leave out a plan for the lead, and clear while the host is paused, lost or stopped', async (context) => {
  const { project, page, host, button, shows, atEachSize } = await openPage(context, {
    members: [{ name: 'planner', prompt: 'Go', planModeRequired: true }],
    scripts: { lead: [bash('touch a')], planner: [call('SubmitPlan', { plan: 'Do it' })] },
  })
  onTestFinished(() => void host.kill('SIGCONT'))
  const counts = async () => [await page.title(), await button('Requests').textContent()]
  const roster = page.getByRole('region', { name: 'Members' })
  await shows('For the lead')
  await expect.poll(counts).toEqual(['(1) crew', 'Requests1'])
  await roster.getByText('2 waiting').waitFor()

  host.kill('SIGSTOP')
  await atEachSize(() => reach(page.getByRole('alert').getByText('The host does not answer.')))
  await expect.poll(counts).toEqual(['crew', 'Requests'])
  host.kill('SIGCONT')
  await expect.poll(counts).toEqual(['(1) crew', 'Requests1'])

  host.kill('SIGKILL')
  await atEachSize(() => reach(page.getByRole('alert').getByText('cannot be reached')))
  await expect.poll(counts).toEqual(['crew', 'Requests'])
  expect(await page.getByRole('banner').textContent()).toContain('Host lost')
  expect(await page.getByText(/\d+ (waiting|working)/).allTextContents()).toEqual([])

  await page.goto(await linkOf(project.start(['web'])))
  await atEachSize(() => reach(page.getByRole('status').getByText('The team is not running.')))
  expect(await page.getByRole('banner').textContent()).toContain('Interrupted')
  expect(await counts()).toEqual(['crew', 'Requests'])
})
