import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject } from '../../tests/support/project.js'

test('a command runs without NO_COLOR, as verify does, and its result has no colour codes', async () => {
  const command = String.raw`printf '\033[31m%s\033[0m' "${'$'}{NO_COLOR-unset}" > /dev/stderr`
  const project = await createProject({ mode: 'bypassPermissions', scripts: { lead: [call('Bash', { command })] } })

  await project.up('Go')

  expect(project.model.results('lead')).toEqual(['unset'])
})
