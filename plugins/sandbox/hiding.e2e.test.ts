import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { call } from 'swarmup/testing'
import { beforeEach, expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject, scratch } from '../../tests/support/project.js'

beforeEach((context) => needs(context, 'bwrap', 'socat', 'rg', 'git'))

/** Plays `lines` as a member under autoAllow. `home` holds the files of the user's home folder. */
async function play(lines, { given = '', deny = [], home = {}, env = {}, files = {}, worktree = true, layer } = {}) {
  const project = await createProject({
    files: { 'a.txt': 'old\n', ...files },
    members: [{ name: 'ann', prompt: 'Work', mode: 'acceptEdits', worktree }],
    plugins: [
      `p.sandbox({ autoAllow: ${!layer}, ${given} })`,
      `p.permissionRules({ allow: ['Bash'], deny: ${JSON.stringify(deny)} })`,
    ],
    // In a script, so that only the kernel stands in the way.
    scripts: { ann: lines.map((_, index) => call('Bash', { command: `bash ${index}.sh` })) },
  })
  for (const [index, line] of lines.entries())
    project.write(`${index}.sh`, line.replaceAll('PROJECT', project.path('.')))
  if (layer) {
    project.write('../policy.ts', `import * as p from 'swarmup/plugins'\nexport default { plugins: [${layer}] }`)
    project.env.SWARM_POLICY = project.path('../policy.ts')
  }
  // Not under /tmp, which a private one would hide by itself.
  const HOME = (project.env.HOME = fs.mkdtempSync('/var/tmp/swarm-home-'))
  try {
    for (const [name, text] of Object.entries(home)) {
      fs.mkdirSync(dirname(join(HOME, name)), { recursive: true })
      fs.writeFileSync(join(HOME, name), text)
    }
    for (const [name, value] of Object.entries(env)) project.env[name] = value.replace('~', HOME)
    project.commit()
    await project.up('Go')
    return { project, results: project.model.results('ann') }
  } finally {
    fs.rmSync(HOME, { recursive: true })
  }
}

test('logins are hidden, while toolchains, settings and exceptions are not', async () => {
  const secret = ['.ssh/id', '.netrc', '.cargo/credentials.toml', 'xdg/gh/hosts.yml', 'moved/kube', 'diary/a.txt']
  const shown = ['.cargo/bin/cargo', '.ssh/known_hosts', '.aws/config']
  const { results } = await play(
    [
      'find ~ | xargs cat; env; grep -aho "HID[D]EN" /proc/[0-9]*/environ',
      'npm config get registry; git config user.nick',
      'cat ~/.netrc',
      'touch ~/cache/x && echo WROTE; touch ~/x',
    ],
    {
      given: "allowRead: ['~/.ssh/known_hosts', '~/.aws'], allowWrite: ['~/cache'], allowEnv: ['TEST_TOKEN']",
      deny: ['Read(~/diary/**)'],
      home: {
        ...Object.fromEntries([
          ...secret.map((name) => [name, 'HIDDEN\n']),
          ...shown.map((name) => [name, `<${name}>\n`]),
        ]),
        'cache/keep': '',
        '.npmrc': '\uFEFFregistry=http://127.0.0.1:9/npm/\r\n//127.0.0.1:9/npm/:_authToken=HIDDEN\r\n',
        '.gitconfig': '[user]\n\tnick = annie\n[github]\n\ttoken = HIDDEN\n',
      },
      env: { XDG_CONFIG_HOME: '~/xdg', KUBECONFIG: '~/moved/kube', GH_TOKEN: 'HIDDEN', TEST_TOKEN: 'passed' },
    },
  )

  expect(results.join()).not.toContain('HIDDEN')
  for (const text of [...shown.map((name) => `<${name}>`), 'TEST_TOKEN=passed']) expect(results[0]).toContain(text)
  expect(results[1].trim()).toBe('http://127.0.0.1:9/npm/\nannie')
  expect(results[2]).toMatch(/\[Sandbox: \S+\.netrc is hidden.*allowRead/)
  expect(results[3]).toMatch(/WROTE.*\[Sandbox: That place is read-only/s)
})

test.for([true, false])('denied files are hidden and git does not miss them, with worktree: %s', async (worktree) => {
  const files = { 'private/a.csv': 'HIDDEN', 'app/[id]/my key.pem': 'HIDDEN', 'b.pem': 'HIDDEN' }
  const { project, results } = await play(
    [
      'grep -rs "HID[D]EN" . PROJECT "$SWARM_HOME"; cat b.pem',
      'echo new > a.txt; git status --short; git -C app diff --stat HEAD',
      'git commit -qam Mine',
      'cd $(mktemp -d) && git init -q && touch b.pem && git add . && rm b.pem && git status --short',
    ],
    { files, worktree, deny: ['Read(private/**)', 'Read(*.pem)'] },
  )

  expect(results[0]).not.toContain('HIDDEN')
  expect(results[0]).toContain('b.pem is hidden')
  expect(results[1]).toMatch(/^ M a.txt\n a.txt \| 2 \+-\n 1 file changed.*\n?$/)
  expect(results[2]).toContain('[Sandbox: .git is read-only')
  expect(results[3].trim()).toBe('AD b.pem')
  const changed = worktree
    ? project.git('diff', '--name-status', 'HEAD', 'swarm/crew/all')
    : project.git('diff', '--name-status')
  expect(changed).toBe('M\ta.txt')
})

test("a repo's plain sandbox does not undo a layer's hiding", async () => {
  const { results } = await play(['cat payroll/a; env; echo RAN'], {
    files: { 'payroll/a': 'HIDDEN' },
    env: { GH_TOKEN: 'HIDDEN' },
    layer: "p.sandbox({ autoAllow: true }), p.permissionRules({ deny: ['Read(payroll/**)'] })",
  })

  expect(results[0]).toContain('RAN')
  expect(results[0]).not.toContain('HIDDEN')
})

test('more hidden paths than a command line holds get an error that says what to do', async () => {
  const files = Object.fromEntries(Array.from({ length: 700 }, (_, n) => [`${'k'.repeat(200)}${n}.pem`, 'HIDDEN']))
  const { results } = await play(['true'], { files, worktree: false, deny: ['Read(*.pem)'] })

  expect(results[0]).toContain('Deny whole folders instead')
})

test('a script can write to /dev/stdout and /dev/stderr', async () => {
  const { results } = await play(['set -e; echo one > /dev/stdout; sleep 0.1; echo two > /dev/stderr'])

  expect(results[0].trim()).toBe('one\ntwo')
})

test('a program on the PATH finds its lib folder, also in the temp folder', async () => {
  const top = scratch()
  for (const folder of ['bin', 'lib']) fs.mkdirSync(join(top, folder))
  fs.writeFileSync(join(top, 'bin/tool'), `#!/bin/sh\ncat ${top}/lib/part`, { mode: 0o755 })
  fs.writeFileSync(join(top, 'lib/part'), 'LOADED')

  const { results } = await play(['tool'], { env: { PATH: `${top}/bin:${process.env.PATH}` } })

  expect(results).toEqual(['LOADED'])
})
