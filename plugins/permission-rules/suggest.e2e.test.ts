import { call } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { createProject } from '../../tests/support/project.js'

test('suggest proposes rules for what an unattended run was refused, and once pasted they leave none', async () => {
  const project = await createProject({
    scripts: { lead: ['cargo test a', 'cargo test b', 'rm -r c'].map((command) => call('Bash', { command })) },
    plugins: ["p.permissionRules({ deny: ['Task'] })"],
  })
  expect((await project.swarm('policy', 'suggest')).stdout).toContain('nothing to suggest')
  const run = await project.swarm('up', 'Go', '--approvals', 'deny')
  expect(run.stdout + run.stderr).toContain('Did you mean "SpawnTeammate"?')

  expect(await project.json('policy', 'suggest')).toMatchObject({
    prompts: 3,
    suggestions: [{ rule: 'Bash(cargo test:*)', saved: 2, approved: 0 }],
  })
  const { stdout } = await project.swarm('policy', 'suggest')
  project.configure({ plugins: [`p.${stdout.slice(stdout.indexOf('permissionRules('), -1)}`] })
  expect(await project.json('policy', 'suggest')).toMatchObject({ open: 1, suggestions: [] })
})
