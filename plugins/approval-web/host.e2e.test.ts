import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { linkOf, openPage, press, reach } from '../../tests/support/browser.js'
import { until } from '../../tests/support/project.js'

const bash = (command) => call('Bash', { command })

test('eight tabs work, and a paused host is told of until it wakes', async (context) => {
  const { project, host, link, page, button, atEachSize } = await openPage(context, {
    scripts: { lead: [bash('touch one'), bash('touch two'), say('Made both.')] },
  })
  for (let count = 1; count < 8; count++) {
    const tab = await page.context().newPage()
    await tab.goto(link)
    await tab.getByRole('button', { name: 'Approve once' }).waitFor()
  }
  const [, ...others] = page.context().pages()
  await press(others.at(-1).getByRole('button', { name: 'Approve once' }))
  await until(() => project.exists('one'))
  await Promise.all(others.map((tab) => tab.close()))
  // The request that another tab answered stays open here, until the person moves on.
  await press(page.getByRole('button', { name: /^Next/ }))
  await page.locator('pre').getByText('touch two').waitFor()

  await page.route('**/api/requests/*', (route) => {
    if (route.request().method() === 'POST') host.kill('SIGSTOP')
    return route.continue()
  })
  await press(button('Approve once'))
  await atEachSize(() => reach(page.getByText('The host does not answer.', { exact: true })))
  expect(await button('Approve once').isDisabled()).toBe(true)
  await page.getByText('If it wakes, it may still act on this.').waitFor()

  host.kill('SIGCONT')
  await page.getByText('The host does not answer.', { exact: true }).waitFor({ state: 'detached' })
})

test('a tab keeps the end of a run, `swarm web` shows it from disk, and a new host goes on with the feed', async (context) => {
  const report = `${'All is well. '.repeat(300)}\n\nDO NOT MERGE YET`
  const { project, host, page, button, go, shows, atEachSize } = await openPage(context, {
    args: ['--approvals', 'wait', 'Go'],
    scripts: { lead: [bash('touch one'), say(report), say('Back again.')] },
  })
  await go('Feed')
  await press(button('Approve once'))
  expect((await host).exitCode).toBe(0)
  await shows('The team has ended')
  expect(await page.locator('.masthead').textContent()).toMatch(/Done(?!.*working)/)
  await go('Outcome')
  await atEachSize(() => reach(page.locator('.panels').getByText('DO NOT MERGE YET')))
  expect(await page.locator('.panels').textContent()).not.toMatch(/swarm down|could not be read|out of date/)
  await go('Audit')
  await shows('1 of 1')

  const web = project.start(['web'])
  await page.goto(await linkOf(web))
  await atEachSize(async () => {
    await reach(page.getByText('The team is not running.', { exact: true }))
    await go('Outcome')
    await reach(page.locator('.panels').getByText('DO NOT MERGE YET'))
    await go('Feed')
    await reach(page.getByLabel('Feed').getByText('touch one').first())
  })

  const link = await linkOf(project.start(['up', '--stay']))
  await shows('The team has ended')
  await until(() => web.output().includes(`The team has started. Its page: ${link}`))
  await page.goto(link)
  await project.swarm('send', 'team-lead', 'Are you there?')
  await go('Feed')
  await atEachSize(async () => {
    await reach(page.getByLabel('Feed').getByText('touch one').first())
    await reach(page.getByLabel('Feed').getByText('Back again.'))
  })
  web.kill('SIGINT')
  expect((await web).exitCode).toBe(0)
})
