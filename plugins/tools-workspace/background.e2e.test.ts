import fs from 'node:fs'
import { call, say } from 'swarmup/testing'
import { expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject, until } from '../../tests/support/project.js'

const start = (command, more) => call('Bash', { command, run_in_background: true, ...more })
const heard = ({ told }) => say(told)

test('in the sandbox, a background command runs in its folder, and its end or its stop is seen', async (context) => {
  await needs(context, 'bwrap', 'socat', 'rg', 'git')
  const project = await createProject({
    plugins: ['p.sandbox()', "p.permissionRules({ allow: ['Bash'] })"],
    scripts: {
      lead: [
        start('while true; do echo tick >> ticks; sleep 0.1; done', { workdir: 'web' }),
        ({ results }) => call('KillShell', { shell_id: /bg-\w+/.exec(JSON.stringify(results))[0] }),
        start('a=$(wc -l < ticks); sleep 2; echo "in ${PWD##*/}, $(($(wc -l < ticks) - a)) more"; exit 3', {
          cwd: 'web',
        }),
        say('Waiting.'),
        heard,
      ],
    },
  })
  fs.mkdirSync(project.path('web'))

  expect((await project.up('Go')).text).toMatch(/Exit code 3.*> in web, 0 more/s)
})

test('a member that waited for a command is woken on resume, and told that it was cut off', async () => {
  const project = await createProject({
    mode: 'bypassPermissions',
    scripts: { lead: [start('sleep 100'), say('Waiting.'), heard] },
  })
  const host = project.swarm('up', 'Go', '--stay')
  await until(() => project.model.results('lead').length > 0)
  await until(async () => (await project.json('status')).members[0].state === 'idle')
  host.kill('SIGKILL')
  await host

  expect((await project.up()).text).toMatch(/"sleep 100", was cut off/)
})
