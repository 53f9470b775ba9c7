import { once } from 'node:events'
import { request } from 'node:http'
import { chromium } from 'playwright-core'
import { call, say } from 'swarmup/testing'
import { expect, onTestFinished, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'

const bash = (command) => call('Bash', { command })

async function start({ port = 0, plugins = [], ...config } = {}) {
  const project = await createProject({ ...config, plugins: [`p.approvalWeb({ port: ${port} })`, ...plugins] })
  const host = project.start(['up', '--stay', 'Go'])
  const [link] = await until(() => host.output().match(/http:\S+token=\w+/))
  return { project, host, link }
}

async function open(context, config) {
  needs(context, 'chromium')
  const { project, link } = await start(config)
  const browser = await chromium.launch({
    executablePath: project.run('which', 'chromium').stdout,
    env: { PATH: project.env.PATH, HOME: project.env.HOME },
  })
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  const problems = []
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  page.on('pageerror', (error) => problems.push(error.message))
  await page.goto(link)
  const button = (name) => page.getByRole('button', { name, exact: true })
  return { project, page, problems, button, shows: (text) => page.getByText(text).first().waitFor() }
}

test('a person reads a diff, answers, writes to the lead, and finds it in every view', async (context) => {
  const { project, page, problems, button, shows } = await open(context, {
    files: { 'a.txt': 'old\n' },
    scripts: {
      lead: [
        call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }),
        bash('rm a.txt'),
        say('Left it.'),
      ],
    },
    members: [{ name: 'coder' }],
    plugins: ["p.taskList({ tasks: [{ subject: 'Plan', owner: 'coder' }, { subject: 'Build', blockedBy: ['1'] }] })"],
  })
  expect(await page.locator('.request .added').textContent()).toBe('+new\n')
  await button('Approve once').dblclick()
  await shows('Bash(rm a.txt)')
  await button('Reject').click({ trial: true })
  await page.getByLabel('Reason for rejecting').fill('Keep it')
  await page.keyboard.press('Enter')
  await shows('The run stalled')
  await button('Feed').click()
  await shows('Left it.')
  expect(project.read('a.txt')).toBe('new\n')
  expect(project.model.told('lead')).toContain('Keep it')

  await page.getByLabel('Message').fill('From the page')
  await page.keyboard.press('Enter')
  await until(() => project.model.told('lead').includes('From the page'))

  await button('Tasks').click()
  await shows('Waits for #1 Plan')
  for (const view of ['Timeline', 'Spend']) {
    await button(view).click()
    await page.locator('.panels').getByText('coder').waitFor()
  }
  await button('Audit').click()
  await shows('2 of 2')
  await page.getByLabel('Filter').fill('deny rm')
  await shows('1 of 1')
  expect(problems).toEqual([])
})

test("a model's text stays text, and a 1 MiB command is there in full", async (context) => {
  const markup = '<img src=x onerror="document.title=1">'
  const long = 'x'.repeat(1_000_000)
  const { page, problems } = await open(context, {
    scripts: { lead: [{ text: markup, ...bash(`touch '${markup}' \r\x1b[2K\u202e ${long} END`) }] },
  })
  expect(await page.locator('pre').textContent()).toBe(`touch '${markup}' \\r\\x1b[2K\\u202e ${long} END`)
  expect(await page.getByRole('list', { name: 'Feed' }).textContent()).toContain(markup)
  expect([await page.locator('img').count(), problems]).toEqual([0, []])
})

test('a request that is answered elsewhere says by whom, and a closed tab changes nothing', async (context) => {
  const { project, page, button, shows } = await open(context, {
    members: [{ name: 'coder', prompt: 'Go' }],
    scripts: { lead: [bash('touch one')], coder: [bash('touch two')] },
  })
  await shows('2 waiting for you')
  const [first, second] = await project.json('approvals')
  await project.swarm('reject', first.id)
  await shows(/Already rejected by \w+/)
  expect(await button('Approve once').isDisabled()).toBe(true)

  await page.close()
  expect((await project.swarm('approve', second.id)).exitCode).toBe(0)
  await until(() => project.exists(second.description.split(' ')[1]))
})

test('only the link opens it, a taken port is no failure, and a member can not ask for the link', async () => {
  const taken = new URL(await serve(() => {})).port
  const { project, host, link } = await start({ port: taken })
  const status = async (url, headers) =>
    (await once(request(url, { headers, agent: false }).end(), 'response'))[0].resume().statusCode

  expect(host.output()).toContain(`in place of ${taken}`)
  expect(await status(link)).toBe(200)
  expect(await status(link.replace('/?', '/api/audit?').slice(0, -1))).toBe(401)
  expect(await status(link, { host: 'elsewhere.invalid' })).toBe(403)
  expect(await status(link, { origin: 'http://elsewhere.invalid' })).toBe(403)
  expect((await project.swarm('web')).stdout).toBe(link)
  expect((await project.start(['web'], { env: { ...project.env, SWARM_MEMBER: 'coder@crew' } })).exitCode).toBe(2)
})

test('a request’s topic is shown, as text', async (context) => {
  const request =
    "{ kind: 'permission', topic: '<b>deploy', toolName: 'Ship', toolUseId: '1', description: 'Ship it', input }"
  const { page } = await open(context, {
    scripts: { lead: [bash('touch a')] },
    plugins: [
      `{ name: 'x', apply: (swarm) => swarm.hooks.onPermissionRequest.tap('x', async ({ workerName, input }) => void (await swarm.approvals.ask(workerName, ${request}))) }`,
    ],
  })

  expect(await page.locator('h3 .topic').textContent()).toBe('<b>deploy')
})

test('a written rule is granted for good, and similar calls for a time', async (context) => {
  const { project, page, button, shows } = await open(context, {
    scripts: { lead: [bash('rm -f a'), bash('rm -f b'), bash('touch a'), bash('touch b'), say('Made both.')] },
  })
  await shows('Bash(rm -f a)')
  expect(await button('Similar').count()).toBe(0)
  await page.getByLabel('A rule of your own').fill('Bash(rm')
  await button('Grant rule').click()
  await page.getByRole('alert').waitFor()
  await page.getByLabel('A rule of your own').fill('Bash(rm -f *)')
  await button('Grant rule').click()
  await shows('Bash(touch:*)')
  await page.getByLabel('How long a grant lasts').selectOption('8h')
  await button('Similar').click()
  await shows('Made both.')

  const answers = (await project.json('audit')).flatMap(
    ({ answer, behavior }) => (behavior === 'allow' && answer) || [],
  )
  expect(answers).toMatchObject([{ rules: ['Bash(rm -f *)'] }, { rules: ['Bash(touch:*)'], forMs: 8 * 3_600_000 }])
})
