import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { LAPTOP, openPage, PHONE, press, reach } from '../../tests/support/browser.js'
import { refuse } from '../../tests/support/model-server.js'
import { until } from '../../tests/support/project.js'

const bash = (command) => call('Bash', { command })
const reads = (from, to) => Array.from({ length: to - from }, (_, n) => call('Read', { file_path: `f${from + n}.txt` }))
const files = Object.fromEntries(Array.from({ length: 440 }, (_, n) => [`f${n}.txt`, `body of ${n}\n`]))
const topOf = async (locator) => Math.round((await locator.boundingBox()).y)
const stateOf = async (project, name) => (await project.json('status')).members.find((row) => row.name === name).state

test('one member fails while another makes 220 calls', async (context) => {
  const cause = `The request was refused. ${'It broke a rule of the provider. '.repeat(11)}END OF THE CAUSE`
  const { project, page, problems, button, atEachSize, go } = await openPage(context, {
    files: {
      ...files,
      'a.txt': 'old\n',
      'check.sh': 'seq -f "ok %g" 300\necho "TypeError: total is NaN" >&2\nexit 1\n',
    },
    mode: 'bypassPermissions',
    members: [{ name: 'tester', prompt: 'Go' }, { name: 'reader' }],
    scripts: {
      tester: [
        { text: 'I will **mend** it.', ...call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }) },
        bash('sh check.sh'),
        refuse(400, cause),
      ],
      reader: [...reads(0, 220), say('Read them all.'), ...reads(220, 440), say('Read the rest.')],
    },
  })
  const feed = page.getByRole('list', { name: 'Feed' })
  const history = page.getByRole('list', { name: 'History' })
  const open = (name) => press(page.getByRole('region', { name: 'Members' }).getByRole('button', { name }))

  await until(async () => (await stateOf(project, 'tester')) === 'failed')
  await go('Feed')
  await atEachSize(async () => {
    await reach(feed.locator('strong', { hasText: 'mend' }))
    await reach(feed.locator('.added', { hasText: '+new' }))
    await reach(feed.locator('.is-failure pre', { hasText: 'TypeError: total is NaN' }))
  })

  // The calls push the failure out of the host's feed, and it stays in place for one who is reading it.
  await feed.evaluate((list) => list.style.setProperty('max-height', '120px'))
  await feed.hover()
  await page.mouse.wheel(0, -5000)
  await until(() => feed.evaluate(({ scrollTop }) => scrollTop === 0))
  const said = feed.locator('strong', { hasText: 'mend' })
  const place = await topOf(said)
  await project.swarm('send', 'reader', 'Read')
  await feed.getByText('Read them all.').first().waitFor()
  expect(await topOf(said)).toBe(place)
  await press(button('Jump to the latest'))
  await until(() => feed.evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight < 2))

  await atEachSize(async () => {
    await open('tester')
    const member = page.getByRole('region', { name: 'Member tester' })
    await reach(member.getByRole('heading', { name: 'Why it failed' }))
    expect(await member.locator('.member-cause').textContent()).toContain(cause)
    const failure = history.locator('.is-failure', { hasText: 'sh check.sh' })
    expect(await failure.textContent()).toMatch(/^(?!.*ok 1\n).*TypeError: total is NaN/s)
    await press(failure.getByRole('button', { name: /Show all \d+ lines/ }))
    expect((await failure.textContent()).match(/ok \d+/g)).toHaveLength(300)
    await press(button('Close'))
  })

  const calls = async () => (await history.locator('.is-call code').allTextContents()).join()
  const upTo = (count) => Object.keys(files).slice(0, count).join()
  await atEachSize(async () => {
    await go('Feed')
    await press(feed.getByRole('button', { name: 'reader', exact: true }).last())
    await history.getByText('Read them all.').waitFor()
    while (await button('Show earlier').count()) {
      await reach(button('Show earlier'))
      const first = await history.locator('.is-call').first().elementHandle()
      const [before, size] = [await topOf(first), await history.locator('.item').count()]
      await button('Show earlier').click()
      await until(async () => (await history.locator('.item').count()) > size)
      expect(Math.abs((await topOf(first)) - before)).toBeLessThan(3)
    }
    expect(await calls()).toBe(upTo(220))
    expect(await history.getByRole('button', { name: 'Show the result' }).count()).toBe(220)
    await press(history.getByRole('button', { name: 'Show the result' }).first())
    await reach(history.getByText('body of 0'))
    if (page.viewportSize().width === LAPTOP.width) await press(button('Close'))
  })

  await page.getByRole('textbox', { name: 'Message' }).fill('Go on')
  await press(button('Send'))
  await history.getByText('Read the rest.').waitFor()
  expect(await calls()).toBe(upTo(440))
  expect(problems).toEqual([])
})

test('a member is interrupted and stopped from its view, and the lead has no Stop', async (context) => {
  const names = { [LAPTOP.width]: 'first', [PHONE.width]: 'second-with-a-very-long-name' }
  const { project, page, problems, button, atEachSize } = await openPage(context, {
    mode: 'bypassPermissions',
    plugins: [
      `p.taskList({ tasks: ${JSON.stringify(Object.values(names).map((owner) => ({ subject: 'Mend the totals', owner })))} })`,
    ],
    members: Object.values(names).map((name) => ({ name, prompt: 'Go' })),
    scripts: Object.fromEntries(Object.values(names).map((name) => [name, [bash(`touch ${name}; sleep 600`)]])),
  })
  const open = (name) => press(page.getByRole('region', { name: 'Members' }).getByRole('button', { name }))

  await atEachSize(async ({ width }) => {
    const name = names[width]
    await until(() => project.exists(name))
    await open(name)
    await reach(page.getByRole('list', { name: 'Its tasks' }).getByText(/#\d/))
    await press(button('Interrupt'))
    await until(async () => (await stateOf(project, name)) === 'idle')
    await press(button('Stop'))
    await press(button('Keep it'))
    expect(await stateOf(project, name)).toBe('idle')
    await press(button('Stop'))
    await press(button('Stop it'))
    await page.getByRole('textbox', { name: 'Message' }).waitFor({ state: 'detached' })
    expect(await stateOf(project, name)).toBe('stopped')
    await press(button('Close'))
  })
  await open('lead')
  await reach(button('Interrupt'))
  expect([await button('Stop').count(), problems]).toEqual([0, []])
})

test('a person writes to everyone or to one, and keeps what could not be sent', async (context) => {
  const { project, host, page, button, atEachSize, go } = await openPage(context, {
    members: [{ name: 'coder' }, { name: 'tester' }, { name: 'gone' }],
  })
  const field = page.getByRole('textbox', { name: 'Message' })
  const readersOf = (text) => ['lead', 'coder', 'tester'].filter((name) => project.model.told(name).includes(text))
  const isSent = () => until(async () => (await field.inputValue()) === '')
  async function isRefused(typed, why) {
    await field.fill(typed)
    await press(button('Send'))
    await reach(page.getByRole('alert').filter({ hasText: why }))
    expect(await field.inputValue()).toBe(typed)
  }
  await go('Feed')
  await project.swarm('stop', 'gone')

  await atEachSize(async ({ width }) => {
    await page.getByLabel('Recipient').selectOption('all')
    await press(field)
    expect((await field.boundingBox()).width).toBeGreaterThan(300)
    await page.keyboard.type('Two lines')
    await page.keyboard.press('Shift+Enter')
    await page.keyboard.type(`at ${width}`)
    await go('Spend')
    await go('Feed')
    await press(button('Send'))
    await until(() => readersOf(`Two lines\nat ${width}`).length === 3)
    await isSent()

    await press(page.getByLabel('Recipient'), { trial: true })
    await page.getByLabel('Recipient').selectOption('team-lead')
    await field.fill(`@all Named at ${width}`)
    expect(await page.getByLabel('Recipient').inputValue()).toBe('all')
    await field.press('Enter')
    await until(() => readersOf(`Named at ${width}`).length === 3)
    await isSent()

    await field.fill(`@Coder, only you at ${width}`)
    await field.press('Enter')
    await until(() => readersOf(`only you at ${width}`).includes('coder'))
    await isSent()

    await isRefused('@codr A slip', 'No member is named "codr"')
    await isRefused('@gone Too late', 'gone has stopped')
    await field.clear()
  })
  expect([readersOf('A slip'), readersOf('only you').includes('tester')]).toEqual([[], false])

  await field.fill('Half a thought')
  host.kill('SIGKILL')
  await until(() => button('Send').isDisabled())
  expect(await field.inputValue()).toBe('Half a thought')
})
