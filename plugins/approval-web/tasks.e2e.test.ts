import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { openPage, press, reach } from '../../tests/support/browser.js'

const WORKER = 'payments-reconciliation-worker'
const subjectOf = (id) =>
  `Move part ${id} of services/billing/reconciliation/ledger_entry_importer.ts to the new client`

test('the board says what failed, what waits for what, what is ready and who works, with 1,000 tasks', async (context) => {
  // 1 fails, with 2 to 10 in a chain behind it. 11 is under way, with 12 to 29 behind it. 30 is ready.
  const tasks = Array.from({ length: 1000 }, (_, before) => ({
    subject: subjectOf(before + 1),
    blockedBy: [0, 10, 29].includes(before) ? [] : [String(Math.min(before, 30))],
    owner: [0, 10].includes(before) ? WORKER : before === 29 ? 'team-lead' : undefined,
  }))
  const { page, problems, button, go, shows, atEachSize } = await openPage(context, {
    members: [{ name: WORKER }],
    plugins: [`p.taskList(${JSON.stringify({ tasks })})`],
    scripts: {
      [WORKER]: [
        call('TaskClaim', { id: '1' }),
        call('TaskUpdate', { id: '1', status: 'failed', note: 'The schema has no ledger table.' }),
        call('TaskClaim', { id: '11' }),
        call('Bash', { command: 'touch wait' }),
      ],
    },
  })
  const stage = (name) => page.getByRole('group', { name, exact: true })
  const task = (name, id) => stage(name).locator('.task', { has: page.locator('b', { hasText: subjectOf(id) }) })
  await shows('touch wait')
  await go('Tasks')

  await atEachSize(async () => {
    await reach(task('Failed', 1).getByText('The schema has no ledger table.'))
    await reach(task('Failed', 1).getByText('It holds up 9 tasks.'))
    await reach(task('Stuck', 10).getByText(`Held up by #1 ${subjectOf(1)} (failed)`))
    await reach(task('Blocked', 12).getByText(`Waits for #11 ${subjectOf(11)} (in progress)`))
    await reach(task('Ready', 30))
    await reach(task('In progress', 11).getByText('waiting', { exact: true }))
    await press(task('In progress', 11).getByRole('button', { name: WORKER }), { trial: true })
    await page.locator('.stages').scrollIntoViewIfNeeded()
    await page.screenshot({ path: '/tmp/webwork-t' + page.viewportSize().width + '.png' })
    const cut = await page
      .locator('.tasks, .tasks :is(p, li)')
      .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).length)
    expect(cut).toBe(0)

    await press(button('9 stuck'))
    await expect.poll(() => page.locator('.task').count()).toBe(9)
    await press(button('9 stuck'))
    await page.getByLabel('Find a task').fill('#1000')
    await reach(task('Blocked', 1000))
    await page.getByLabel('Find a task').clear()
  })
  await press(stage('Blocked').getByRole('button', { name: /^Show \d+ more/ }))
  await expect.poll(() => page.locator('.task').count()).toBe(1000)
  expect(problems).toEqual([])
})
