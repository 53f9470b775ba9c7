import { writeFileSync } from 'node:fs'
import { call, say } from 'swarmup/testing'
import { beforeEach, expect, onTestFinished, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'
import { openScreen } from '../../tests/support/screen.js'

beforeEach((context) => needs(context, 'tmux'))

const bash = (command) => call('Bash', { command })

test('/detach gives the shell back with the run, its options and its requests, and /mode is audited in both UIs', async () => {
  const project = await createProject({
    members: [{ name: 'coder', prompt: 'Go', mode: 'bypassPermissions' }],
    scripts: { lead: [bash('touch made'), say('Made it.')], coder: [bash('touch began; sleep 100'), say('Cut off.')] },
    plugins: [
      "{ name: 'strict', apply: (s) => s.hooks.onModeChange.tap('strict', ({ mode }) => { if (mode === 'plan') throw new Error('No plans here.') }) }",
    ],
  })
  onTestFinished(() => project.swarm('down'))
  const up = openScreen(project, ['up', 'Go', '--fresh', '--check', 'touch checked'])
  await up.shows('1 to answer')
  await until(() => project.exists('began'))
  const [request] = await project.json('approvals')
  up.type('/mo\tco\taccept\t\r')
  await up.shows('coder is now in acceptEdits mode.')
  up.type('/mode plan\r')
  await up.shows('No plans here.')
  up.press('C-u')

  writeFileSync(project.path('.env'), 'ADDED=1\n')
  up.type('/detach\r')
  await up.shows('.env has changed')
  project.run('rm', '.env')
  up.press('Enter')
  await up.shows(/runs as process[^]*were interrupted[^]*EXIT 0/)
  up.tmux('kill-server')
  await until(() => project.model.requests('coder').length === 2)
  expect(project.model.told('coder')).toContain('cut off while it ran')

  const attached = openScreen(project, ['attach'], { name: 'second' })
  await attached.shows('1 to answer')
  expect(await project.json('approvals')).toMatchObject([{ id: request.id }])
  attached.type('/mode coder plan\r')
  await attached.shows('No plans here.')
  attached.press('C-u')
  attached.type('/mode coder readonly\r')
  await attached.shows('coder is now in readOnly mode.')
  attached.type('/detach\r')
  await attached.shows(/The team goes on[^]*EXIT 0/)

  await project.swarm('approve', request.id)
  await until(() => project.exists('made') && project.exists('checked'))
  expect(await project.json('report')).toMatchObject({ run: 1, goal: 'Go', running: true })
  const audit = await project.json('audit')
  const user = audit.find(({ answer }) => answer).answer.by
  expect(audit.filter(({ note }) => note === 'mode')).toMatchObject([
    { decidedBy: user, input: { to: 'acceptEdits' } },
    { decidedBy: user, input: { to: 'readOnly' } },
  ])
})
