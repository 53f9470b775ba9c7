import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { needs } from './support/needs.js'
import { createProject, until } from './support/project.js'
import { openScreen } from './support/screen.js'

test('on a terminal, typed text is mail, and only an explicit line answers a request', async (context) => {
  needs(context, 'tmux')
  const project = await createProject({ scripts: { lead: [call('Bash', { command: 'touch made' }), say('Made it.')] } })
  const screen = openScreen(project, ['up', 'Go'])
  await screen.shows('Request 1')

  screen.type('y\r')
  await until(() => project.read(`${project.state}/inboxes/team-lead.ndjson`).includes('"text":"y"'))
  expect(project.exists('made')).toBe(false)
  screen.type('/y 1\r')
  await screen.shows('Made it.')
  screen.type('/quit\r')

  await screen.shows('EXIT 0')
  expect(project.exists('made')).toBe(true)
})
