import fs from 'node:fs'
import { delimiter, join } from 'node:path'
import { LLMock } from '@copilotkit/aimock'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { installTarball } from './support/packed.js'
import { KEY, REPO, scratch } from './support/project.js'

const page = fs.readFileSync(join(REPO, 'docs/organisation.md'), 'utf8')
const blocks = [...page.matchAll(/(?:Save as `(?<file>\S+)`:\n\n)?```(?<language>\w+).*\n(?<text>[^]*?)```/g)]

/** A line of output as the page shows it, where … stands for any text. */
const patternOf = (line) => new RegExp(`^${line.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…', '.*')}$`, 'm')

async function pushingModel() {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' })
  const model = 'claude-sonnet-5-5'
  mock.on({ model, hasToolResult: false }, { toolCalls: [{ name: 'Bash', arguments: '{"command":"git push"}' }] })
  mock.on({ model }, { content: 'The push was refused.' })
  await mock.start()
  onTestFinished(() => mock.stop())
  return mock.url
}

test('docs/organisation.md works as written, on the tarball', async () => {
  const top = scratch()
  const [global, bin, home, work] = ['global', 'bin', 'home', 'work'].map((name) => join(top, name))
  for (const dir of [bin, home, work]) fs.mkdirSync(dir)
  fs.symlinkSync(await installTarball(global), join(bin, 'swarm'))
  const shell = {
    cwd: work,
    env: {
      PATH: bin + delimiter + process.env.PATH,
      HOME: home,
      TMPDIR: top,
      SWARM_HOME: join(top, 'state'),
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_BASE_URL: await pushingModel(),
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    },
  }

  /** Runs a command, and keeps its folder and variables for the next one. */
  async function run(command) {
    const state = join(top, 'shell')
    const how = { ...shell, extendEnv: false, stdin: 'ignore', all: true }
    const { all } = await execa('bash', ['-c', `${command} && env -0 > "$0"`, state], how)
    const variables = fs.readFileSync(state, 'utf8').split('\0').slice(0, -1)
    shell.env = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s)))
    shell.cwd = shell.env.PWD
    return all
  }

  // The one command that needs a registry.
  const offline = {
    'npm install --save-dev ../swarmup-0.1.0.tgz vitest@4': `mkdir -p node_modules/.bin &&
      ln -s '${global}/node_modules/swarmup' '${REPO}/node_modules/vitest' node_modules &&
      ln -s ../vitest/vitest.mjs node_modules/.bin/vitest`,
  }

  for (const { groups: block } of blocks) {
    const { file, language, text } = block
    if (file) fs.writeFileSync(join(shell.cwd, file), text)
    else if (language === 'sh') for (const line of text.trim().split('\n')) await run(offline[line] ?? line)
    else
      for (const step of text.split(/^\$ /m).slice(1)) {
        const [command, ...shown] = step.trim().split('\n')
        const output = await run(command)
        for (const line of shown) expect.soft(output, command).toMatch(patternOf(line))
      }
  }

  // The page ends in the YAML repo, and says to check each.
  await run('cd ../shop')
  expect(await run('swarm doctor')).toContain(shell.env.SWARM_POLICY)
  await run("swarm up 'Run git push'")
  expect(await run('swarm audit --decision deny')).toContain(shell.env.SWARM_POLICY)
  expect(await run('swarm audit --verify')).toContain('The chain is whole')
})
