import { call, say } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { LAPTOP, openPage, PHONE, press, reach } from '../../tests/support/browser.js'
import { until } from '../../tests/support/project.js'

const bash = (command) => call('Bash', { command })
const working = (...names) => names.map((name) => ({ name, prompt: 'Go' }))
const HEREDOC = `cat > notes.txt <<'END'\n${Array.from({ length: 10 }, (_, n) => `line ${n + 1} of the notes`).join('\n')}\nEND`

const other = (page, text) => page.getByLabel('Other requests').getByRole('button', { name: text })

/** Members ask in any order, so the one that is wanted may be open already. */
async function openRequestOf(page, member) {
  if ((await page.locator('.request h3 .name').textContent()) !== member) await press(other(page, member))
  await page.locator('.request h3').getByText(member).waitFor()
}

test('a heredoc leaves every answer in reach, and each request keeps its own reason', async (context) => {
  const { project, page, problems, button, shows } = await openPage(context, {
    members: working('coder', 'tester', 'writer'),
    scripts: { coder: [bash(HEREDOC)], tester: [bash('touch two')], writer: [bash('touch three')] },
  })
  const reason = page.getByLabel('Reason for rejecting')
  await shows('3 waiting for you')
  await openRequestOf(page, 'coder')
  await shows('12 lines')
  for (const size of [PHONE, { width: 1536, height: 730 }, LAPTOP]) {
    await page.setViewportSize(size)
    for (const control of [button('Approve once'), button('Reject'), other(page, 'tester'), other(page, 'writer')]) {
      const { y, height } = await control.boundingBox()
      if (size !== PHONE) expect(y + height).toBeLessThanOrEqual(size.height)
      await press(control, { trial: true })
    }
  }

  await reason.fill('Keep it short')
  await press(other(page, 'tester'))
  expect(await reason.inputValue()).toBe('')
  await reason.fill('Not that file')
  await press(other(page, 'coder'))
  expect(await reason.inputValue()).toBe('Keep it short')
  await press(button('Approve once'))
  await until(() => project.model.told('coder').includes('The user approved this call, and said: Keep it short'))
  expect(project.read('notes.txt')).toContain('line 10')

  await shows('2 waiting for you')
  await page.setViewportSize(PHONE)
  await openRequestOf(page, 'tester')
  await press(button('Reject'))
  await until(() => project.model.told('tester').includes('They said: Not that file'))
  expect([project.exists('two'), problems]).toEqual([false, []])
})

const HIDDEN = [
  '<!-- a comment -->',
  '[unused]: https://example.com/definition "a title"',
  '<img src="https://example.com/a.png">',
  '![a picture](https://example.com/b.png)',
  '[a script](javascript:void(0))',
  '| one |\n|---|\n| kept | a cell too many |',
]
const planWith = (step) =>
  [
    '# Move the cart',
    'See [the guide](https://example.com/guide) &amp; &#x202e;more.',
    '- [x] Read\n- [ ] Write',
    '| File | Change |\n|---|---|\n| `cart.ts` | **Split** |',
    '> Mind the tax.',
    ...HIDDEN,
    Array.from({ length: 200 }, (_, n) => `${n + 1}. ${n === 150 ? step : `Step ${n + 1}`}`).join('\n'),
    'The end.',
  ].join('\n\n')

test('a long plan is drawn whole with room, takes lines of feedback, and shows what changed', async (context) => {
  const submit = (step) => call('SubmitPlan', { plan: planWith(step), paths: ['src/**/a/**'] })
  expect(planWith('').split('\n')).toHaveLength(229)
  const { project, page, problems, button, atEachSize } = await openPage(context, {
    planReviewer: 'user',
    members: [{ name: 'coder', prompt: 'Go', planModeRequired: true }],
    scripts: { coder: [submit('Drop the table'), submit('Copy the table'), say('On it.')] },
  })
  const plan = page.getByLabel('The plan')
  await plan.getByRole('heading', { name: 'Move the cart' }).waitFor()
  const drawn = await plan.innerText()
  for (const text of [...HIDDEN, '"src/**/a/**"', 'the guide (https://example.com/guide) & \\u{202e}more.'])
    expect(drawn).toContain(text)
  expect(await plan.getByRole('link').allTextContents()).toEqual(['https://example.com/guide'])
  expect(await plan.getByRole('cell').allTextContents()).toEqual(['cart.ts', 'Split'])
  expect([await plan.locator(':checked').count(), await page.locator('img').count()]).toEqual([1, 0])
  await atEachSize(async ({ height }) => {
    expect((await plan.boundingBox()).height).toBeGreaterThan(height / 2)
    await reach(plan.getByText('The end.'))
    await press(button('Approve once'), { trial: true })
  })

  await page.getByLabel('Feedback').pressSequentially('Keep the table.\nAdd a test.')
  await press(button('Reject'))
  await press(button('What changed'))
  expect(project.model.told('coder')).toMatch(/Keep the table\.(\n|\\n)Add a test\./)
  expect(await plan.locator('.removed, .added').allTextContents()).toEqual([
    '-151. Drop the table\n',
    '+151. Copy the table\n',
  ])
  await atEachSize(() => reach(plan.locator('.added')))
  await page.getByLabel('Feedback').fill('Go slowly.')
  await press(button('Approve once'))
  await until(() => project.model.told('coder').includes('Feedback: Go slowly.'))
  expect(problems).toEqual([])
})

test('a plan for the lead does not wait for you, and a withdrawn request gives way to no other', async (context) => {
  const { project, page, button, shows, atEachSize } = await openPage(context, {
    members: [...working('coder', 'tester'), { name: 'planner', prompt: 'Go', planModeRequired: true }],
    scripts: {
      lead: [bash('touch lead')],
      coder: [bash('touch one')],
      tester: [bash('touch two')],
      planner: [call('SubmitPlan', { plan: 'Split the cart' })],
    },
  })
  await other(page, /For the lead.*Split the cart/).waitFor()
  await shows('3 waiting for you')
  await openRequestOf(page, 'coder')
  await button('Approve once').click({ trial: true })

  await project.swarm('interrupt', 'coder')
  await shows('2 waiting for you')
  await atEachSize(async () => {
    await reach(page.locator('.request').getByText(/withdrawn/i))
    await press(button('Next request'), { trial: true })
  })
  expect(await page.getByLabel('The command').textContent()).toBe('touch one')
  expect(await page.locator('.answers button:enabled').count()).toBe(0)
  await press(button('Next request'))
  await page
    .getByLabel('The command')
    .getByText(/touch (lead|two)/)
    .waitFor()
})

test('an answer to a paused host shows that it is on its way, and a lost host takes none', async (context) => {
  const { project, host, page, button, shows, atEachSize } = await openPage(context, {
    scripts: { lead: [bash('touch one'), bash('touch two')] },
  })
  onTestFinished(() => void host.kill('SIGCONT'))
  const countAnswers = () => page.locator('.answers button:enabled').count()
  await button('Approve once').click({ trial: true })
  host.kill('SIGSTOP')
  await press(button('Approve once'))
  await atEachSize(() => reach(page.getByText('Sending your approval')))
  expect(await countAnswers()).toBe(0)
  await shows('No answer can be given')
  host.kill('SIGCONT')
  await page.getByLabel('The command').getByText('touch two').waitFor()
  await button('Approve once').click({ trial: true })
  expect(project.exists('one')).toBe(true)

  host.kill('SIGKILL')
  await atEachSize(() => reach(page.getByText('No answer can be given')))
  expect([await countAnswers(), await page.getByText('waiting for you').count()]).toEqual([0, 0])
})
