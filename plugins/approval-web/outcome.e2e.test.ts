import { join } from 'node:path'
import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { linkOf, openLink, openPage, press, reach } from '../../tests/support/browser.js'
import { needs } from '../../tests/support/needs.js'
import { createProject } from '../../tests/support/project.js'

const write = (file_path) => call('Write', { file_path, content: `the text of ${file_path}\n` })
const finish = (id, file) => [call('TaskClaim', { id }), write(file), call('TaskUpdate', { id, status: 'completed' })]
const part = (page, name) => page.getByRole('group', { name, exact: true })
const REPORT = [
  '## What was done',
  ...Array(70).fill('The parser reads each of the formats that the old one did, and `a.b` too.'),
  '**DO NOT MERGE YET**: <img src=x> the migration is untested.',
].join('\n\n')

test('a finished run opens on its whole report, its diffs and how to merge, live and once stopped', async (context) => {
  const tasks = ['Add the parser', 'Add the printer'].map((subject) => ({ subject, owner: 'ann' }))
  const { project, host, page, problems, go, shows, atEachSize } = await openPage(context, {
    inGit: true,
    args: ['--stay', '--check', 'test -e printer.js', 'Build it'],
    members: [{ name: 'ann', worktree: true, mode: 'acceptEdits' }],
    plugins: [
      `p.taskList(${JSON.stringify({ tasks, verify: 'test -e parser.js' })})`,
      "p.permissionRules({ deny: ['Bash(npm publish)'] })",
    ],
    scripts: {
      ann: [
        ...finish('1', 'parser.js'),
        ...finish('2', 'printer.js'),
        call('Bash', { command: 'npm publish' }),
        write('notes.md'),
        say('I added notes.'),
      ],
      lead: () => say(REPORT),
    },
  })
  const diffsRead = []
  page.on('request', (request) => request.url().includes('/api/diff') && diffsRead.push(request.url()))
  const landing = (text) => page.locator('details', { has: page.locator('summary', { hasText: text }) })

  await shows('The final check passed: test -e printer.js')
  await atEachSize(async () => {
    await reach(page.getByRole('heading', { name: 'The run is done.' }))
    await reach(page.getByRole('heading', { name: 'What was done' }))
    await reach(page.locator('strong', { hasText: 'DO NOT MERGE YET' }))
    await reach(part(page, 'Refused calls').getByText('npm publish', { exact: true }))
    await press(page.getByRole('button', { name: /^Cop\w+ swarm merge --per-task/ }))
  })
  await page.context().grantPermissions(['clipboard-read'])
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('swarm merge --per-task')
  expect([await page.locator('img').count(), diffsRead]).toEqual([0, []])

  await go('Changes')
  await atEachSize(async () => {
    for (const [title, file] of [
      ['Task 1: Add the parser', 'parser.js'],
      ['no task', 'notes.md'],
    ]) {
      await press(landing(title).locator('summary').first())
      await reach(landing(title).getByText(`the text of ${file}`))
      expect(await landing(title).textContent()).not.toContain('printer.js')
      await press(landing(title).locator('summary').first())
    }
  })
  expect(await landing('Task 1').textContent()).toContain('Passed test -e parser.js')
  expect(problems).toEqual([])

  await project.swarm('down')
  await host
  expect((await project.swarm('undo', '2')).exitCode).toBe(0)
  project.write(join(project.git('worktree', 'list').match(/^\S+\/ann\b/m)[0], 'draft.js'), 'half')
  await page.goto(await linkOf(project.swarm('web')))
  await atEachSize(async () => {
    await reach(page.getByText('DO NOT MERGE YET'))
    await reach(part(page, 'Not landed').getByText('draft.js'))
    await part(page, 'Not landed').evaluate((e) => e.scrollIntoView())
    await page.screenshot({ path: '/tmp/webwork-u' + page.viewportSize().width + '.png' })
    await reach(landing('Task 2').getByText('Undone', { exact: true }))
  })
  expect(await landing('Task 1').textContent()).not.toContain('Undone')
  await press(landing('All that a merge would bring').locator('summary'))
  await shows('the text of notes.md')
  expect(await landing('All that a merge would bring').textContent()).not.toContain('printer.js')
})

test('a page that is open when a budget ends the run shows the cause and all that was spent', async (context) => {
  const { project, host, page, button, go, atEachSize } = await openPage(context, {
    args: ['--approvals', 'wait', 'Go'],
    price: { input: 1800, output: 0 },
    plugins: ['p.budget({ maxCostUsd: 0.5 })'],
    scripts: { lead: [call('Bash', { command: 'touch a' }), ...Array(5).fill(call('Glob', { pattern: '*' }))] },
  })
  await press(button('Approve once'))
  await host
  const { status, reason, usage } = await project.json('report')
  expect([status, usage.costUsd.toFixed(2)]).toEqual(['budget', '0.54'])

  await atEachSize(async () => {
    await reach(page.getByRole('heading', { name: 'The run reached a limit of its budget.' }))
    await reach(page.locator('.verdict').getByText(reason))
    await reach(page.getByText('Spent $0.54'))
    await reach(part(page, 'Next').getByText('once the limit is raised'))
  })
  // The host has gone, so this is what the page kept.
  await go('Tasks')
  await go('Outcome')
  await reach(part(page, 'Next').getByText('swarm up', { exact: true }))
})

test('a stopped team whose check failed opens on what the check printed', async (context) => {
  needs(context, 'chromium')
  const project = await createProject({
    files: { 'check.sh': 'echo "expected 3, got 4"; exit 1' },
    scripts: { lead: () => say('All is well.') },
  })
  await project.up('--check', 'sh check.sh', 'Go')
  const { page, problems, atEachSize } = await openLink(project, await linkOf(project.swarm('web')))

  await atEachSize(async () => {
    await reach(page.getByRole('heading', { name: 'The run failed.' }))
    await reach(page.locator('.verdict').getByText('expected 3, got 4'))
    await page.screenshot({ path: '/tmp/webwork-f' + page.viewportSize().width + '.png' })
    await reach(part(page, "The lead's last words").getByText('All is well.'))
  })
  expect(problems).toEqual([])
})
