import fs from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { load } from 'js-yaml'
import { call, say } from 'swarmup/testing'
import { beforeEach, describe, expect, test } from 'vitest'
import { mockGitHub, REPOSITORY, TOKENS } from './support/github.js'
import { needs } from './support/needs.js'
import { BIN, createProject, KEY, REPO } from './support/project.js'
import { evaluate, runWorkflow } from './support/workflow.js'

const FILE = join(REPO, 'examples/github/repair.yml')
const workflow = load(fs.readFileSync(FILE, 'utf8'))
const BRANCH = 'swarm-repair/7-1'

const failedPush = (sha, more) => ({
  sha,
  repository: REPOSITORY,
  event: {
    repository: { default_branch: 'main' },
    workflow_run: {
      conclusion: 'failure',
      event: 'push',
      head_sha: sha,
      head_repository: { full_name: REPOSITORY },
      ...more,
    },
  },
})

test('actionlint and shellcheck accept the workflow', async (context) => {
  needs(context, 'actionlint', 'shellcheck')

  expect(await execa('actionlint', [FILE], { reject: false, all: true })).toMatchObject({ all: '', exitCode: 0 })
})

test('no expression is pasted into a script', () => {
  const scripts = Object.values(workflow.jobs).flatMap((job) => job.steps.flatMap((step) => step.run ?? []))

  expect(scripts.join('\n')).toContain('swarm up')
  expect(scripts.join('\n')).not.toContain('${{')
})

test.each([
  ['a failed push', {}, true],
  ['a build that passed', { conclusion: 'success' }, false],
  ["a pull request's build, such as a repair's", { event: 'pull_request' }, false],
  ["a fork's branch named main", { head_repository: { full_name: 'other/cart' } }, false],
  ['a commit that is no longer the last', { head_sha: 'older' }, false],
])('whether %s starts a repair', (_, run, starts) => {
  expect(evaluate(workflow.jobs.repair.if, { github: failedPush('last', run) })).toBe(starts)
})

/** A bare remote whose `npm test` needs the files `price` and `tax`, and a way to run the workflow on it. */
async function failingBuild(scripts, { pulls, files, plugins = '' } = {}) {
  const project = await createProject({
    scripts,
    files: {
      'package.json': JSON.stringify({ name: 'cart', scripts: { test: 'sh check.sh' } }),
      'package-lock.json': JSON.stringify({ name: 'cart', lockfileVersion: 3, packages: { '': { name: 'cart' } } }),
      '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
      'check.sh': 'test -e price && test -e tax\n',
      'example.ts': fs.readFileSync(join(REPO, 'examples/github/swarm.config.ts'), 'utf8'),
      ...files,
    },
  })
  project.write(
    'swarm.config.ts',
    `import { modelAgent } from 'swarmup/plugins'
import example from './example.js'
const local = { baseURL: '${project.model.url}', apiKey: process.env.ANTHROPIC_API_KEY }
export default { ...example, model: 'local/scripted', plugins: [modelAgent({ providers: { local } }), example.plugins]${plugins} }`,
  )
  project.commit()
  const [remote, artifact, bin] = ['remote.git', 'artifact', 'bin'].map((name) => join(project.top, name))
  project.git('clone', '-q', '--bare', '.', remote)
  project.write(join(bin, 'swarm'), `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`, 0o755)
  const sha = project.git('rev-parse', 'HEAD')
  const github = await mockGitHub(pulls)
  const standIns = {
    async 'actions/checkout'(inputs, { run, token }) {
      await run`git clone -q ${inputs['fetch-depth'] === '0' ? [] : ['--depth=1']} ${`file://${remote}`} .`
      if (inputs['persist-credentials'] !== 'false') await run`git config http.extraheader ${`Authorization: ${token}`}`
    },
    'actions/setup-node': () => {},
    'Install swarmup and its sandbox': () => {},
    'actions/upload-artifact': ({ path }) => fs.cpSync(path, artifact, { recursive: true }),
    'actions/download-artifact': ({ path }) => fs.cpSync(artifact, path, { recursive: true }),
  }
  const run = () =>
    runWorkflow(workflow, {
      github: failedPush(sha),
      secrets: { ANTHROPIC_API_KEY: KEY },
      tokenFor: (permissions) => (Object.values(permissions).includes('write') ? TOKENS.write : TOKENS.read),
      standIns,
      env: {
        ...github.env,
        PATH: `${bin}:${process.env.PATH}`,
        LANG: 'C.UTF-8',
        CI: 'true',
        GITHUB_SHA: sha,
        GITHUB_REPOSITORY: REPOSITORY,
        GITHUB_SERVER_URL: 'http://github.localhost',
        GITHUB_RUN_ID: '7',
        GITHUB_RUN_ATTEMPT: '1',
      },
    })
  return {
    run,
    model: project.model,
    pulls: github.pulls,
    kept: (name) => project.read(join(artifact, name)),
    remote: (...args) => project.git('-C', remote, ...args),
  }
}

const bash = (command) => call('Bash', { command })
const create = (subject, more) => call('TaskCreate', { subject, owner: 'ann', ...more })
const doTask = (id, command) => [
  call('TaskClaim', { id }),
  bash(command),
  call('TaskUpdate', { id, status: 'completed' }),
]
/** A team that does one task with one command. */
const oneTask = (command, answer = 'Mended.') => ({
  lead: ({ results }) => (results.length === 0 ? create('Mend it') : say(answer)),
  ann: doTask('1', command),
})
const branches = (build) => build.remote('branch', '--format=%(refname:short)').split('\n')

describe("the workflow's shell steps", () => {
  beforeEach((context) => needs(context, 'gh', 'jq', 'openssl', 'git', 'bwrap', 'socat', 'rg'))

  test('a failing build becomes a pull request, and no second team starts while that is open', async () => {
    const fromFork = { head: { ref: 'swarm-repair/1-1', repo: { full_name: 'other/cart' } }, html_url: 'elsewhere' }
    const tasks = [create('Add the price'), create('Add the tax', { blockedBy: ['1'] })]
    const answer = 'Both files were missing. $(exit 1) "quoted"\n::error::only text'
    const build = await failingBuild(
      {
        lead: ({ results }) => tasks[results.length] ?? say(answer),
        ann: [...doTask('1', 'echo 1 > price'), ...doTask('2', 'echo 2 > tax')],
      },
      { pulls: [fromFork] },
    )

    const { repair, publish } = await build.run()

    expect(publish.result, repair.log + publish.log).toBe('success')
    expect(branches(build)).toEqual(['main', BRANCH])
    expect(build.remote('log', '--reverse', '--format=%an: %s', `main..${BRANCH}`).split('\n')).toEqual([
      'github-actions[bot]: Add the price',
      'github-actions[bot]: Add the tax',
    ])
    const [, pull] = build.pulls
    expect(pull).toMatchObject({ base: 'main', head: { ref: BRANCH }, body: build.kept('report.md') })
    for (const text of ['Add the tax', '$(exit 1) "quoted"']) expect(pull.body).toContain(text)
    expect(repair.summary).toBe(pull.body)
    expect(publish.summary).toContain(pull.html_url)
    const obeyed = repair.log.replace(/^::stop-commands::(\w+)$[^]*^::\1::$/m, '')
    expect(repair.log).toContain('::error::only text')
    expect(obeyed).not.toContain('::')

    const calls = build.model.bodies.length
    const again = await build.run()

    expect(again).toMatchObject({ repair: { result: 'success' }, publish: { result: 'skipped' } })
    expect(again.repair.summary).toContain(pull.html_url)
    expect(build.model.bodies).toHaveLength(calls)
  })

  test('members and their code see no token or key, and their files never reach the job that pushes', async () => {
    const look = 'echo LOOKED; env; git config --list'
    // The final check runs this script, so the run is done only if it finds no secret either.
    const script = `! { ${look}; } | grep made-up-`
    const build = await failingBuild(oneTask(`${look}; echo '${script}' > check.sh`))

    const { repair, publish } = await build.run()

    expect(publish.result, repair.log + publish.log).toBe('success')
    const seen = JSON.stringify(build.model.bodies.map(({ messages }) => messages))
    for (const text of ['GITHUB_SHA=', 'remote.origin.url=']) expect(seen).toContain(text)
    for (const secret of [TOKENS.read, TOKENS.write, KEY]) expect(seen).not.toContain(secret)
    const holders = async ({ top }) => (await execa('grep', ['-rl', 'made-up-token', top], { reject: false })).stdout
    expect(await holders(repair)).toBe('')
    expect(await holders(publish)).toBe(join(publish.cwd, '.git/config'))
    expect(Object.values(workflow.jobs.repair.permissions)).not.toContain('write')
    expect(JSON.stringify([workflow.env, workflow.jobs.publish])).not.toContain('secrets.')
    expect(build.remote('show', `${BRANCH}:check.sh`)).toContain('LOOKED')
    expect(fs.readFileSync(join(publish.cwd, 'check.sh'), 'utf8') + publish.log).not.toContain('LOOKED')
    expect(fs.readdirSync(join(publish.cwd, '.git/hooks')).filter((name) => !name.endsWith('.sample'))).toEqual([])
  })

  test('a report that is too long for a body is cut there, and is whole in the summary', async () => {
    const build = await failingBuild(oneTask('touch price tax', `${'Mended 🛒 '.repeat(9000)}THE END`))

    const { repair, publish } = await build.run()

    expect(publish.result, repair.log + publish.log).toBe('success')
    expect(build.pulls[0].body).toMatch(/^This report is cut short.*actions\/runs\/7[^]*Mended 🛒/)
    expect(build.pulls[0].body).not.toContain('\ufffd')
    expect(repair.summary).toContain('THE END')
  })

  test('a run that is not done fails, pushes nothing, and keeps its report and its work', async () => {
    const build = await failingBuild(oneTask('echo 1 > price'))

    const { repair, publish } = await build.run()

    expect([repair.result, publish.result]).toEqual(['failure', 'skipped'])
    expect(repair.summary, repair.log).toMatch(/failed[^]*npm test/i)
    expect(build.kept('landed.patch')).toContain('+++ b/price')
    expect([branches(build), build.pulls]).toEqual([['main'], []])
  })

  test('a build that passes with no change gets a report and no pull request', async () => {
    const build = await failingBuild({ lead: [say('It was flaky.')] }, { files: { price: '', tax: '' } })

    const { repair, publish } = await build.run()

    expect([repair.result, publish.result], repair.log).toEqual(['success', 'skipped'])
    expect(repair.summary).toMatch(/no pull request[^]*It was flaky/)
    expect([branches(build), build.pulls]).toEqual([['main'], []])
  })

  test('a change to .github is not pushed, even if the config lets it land', async () => {
    const withoutRules = '.flat().filter(({ name }) => !/rules/i.test(name))'
    const team = oneTask('touch price tax; mkdir .github; echo ann > .github/CODEOWNERS')
    const build = await failingBuild(team, { plugins: withoutRules })

    const { repair, publish } = await build.run()

    expect(publish.log, repair.log).toContain('The repair changes .github')
    expect([publish.result, branches(build), build.pulls]).toEqual(['failure', ['main'], []])
  })
})
