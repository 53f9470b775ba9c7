import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { call } from 'swarmup/testing'
import { beforeEach, expect, onTestFinished, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'
import { clusterProject } from '../../tests/support/cluster.js'
import { needs } from '../../tests/support/needs.js'
import { createProject, KEY, until } from '../../tests/support/project.js'

beforeEach((context) => needs(context, 'bwrap', 'socat', 'rg', 'curl', 'git'))

const bash = (command, more) => call('Bash', { command, ...more })
const curl = (url) => `curl -sS --noproxy '' -w ' status %{http_code}' ${url}`
const sandboxed = ({ given = '', plugins = [], ...config }) =>
  createProject({ ...config, plugins: [`p.sandbox(${given})`, "p.permissionRules({ allow: ['Bash'] })", ...plugins] })
const networkDecisions = (events) =>
  events.filter(({ type, entry }) => type === 'decision' && entry.toolName === 'Network').map(({ entry }) => entry)
/** A plugin that plays the person. `answer` is source text, in which `r` is the request. */
const person = (answer) =>
  `{ name: 'person', apply(s) { const seen = []; s.hooks.onStart.tap('person', () => void s.approvals.watch((r) => { if (r.status === 'pending') { seen.push(r); ${answer} } })) } }`

async function site() {
  const hits = []
  return {
    hits,
    url: await serve((request, response) => {
      hits.push(request.url)
      return response.end('hello')
    }),
  }
}

test.for(['beside', 'inside'])('commands write only in the workspace, with the state %s it', async (where) => {
  const project = await sandboxed({
    files: {
      '.gitignore': 'state\ntamper.sh\n',
      'tamper.sh': 'mv .git old; rm swarm.config.ts; cat "$SWARM_HOME/teams/crew/config.json"; env',
    },
    scripts: {
      lead: [
        bash(`printf %s "it's \\$HOME!" > made; t=$(mktemp) && echo kept > $t && cat $t; exit 7`),
        bash(
          'for f in ../outside ~/file ~/.npm/_logs/x .git/hooks/pre-commit .git/config swarm.config.ts "$SWARM_HOME/x"; do echo BAD >> $f; done',
        ),
        bash('sh tamper.sh'),
        bash('git add -A && git commit -qm Made && git status --short && echo clean'),
      ],
    },
  })
  if (where === 'inside') project.env.SWARM_HOME = project.path('state')
  fs.mkdirSync(join(project.env.HOME, '.npm/_logs'), { recursive: true })
  project.commit()

  const { exitCode, denied } = await project.up('Go')

  expect(denied).toEqual([])
  const [made, , read, committed] = project.model.results('lead')
  expect([exitCode, project.read('made'), made]).toEqual([0, "it's $HOME!", 'kept\n\n[Exit code 7]'])
  for (const path of ['../outside', '../home/file', '../home/.npm/_logs/x', '.git/hooks/pre-commit', 'old'])
    expect(project.exists(path), path).toBe(false)
  expect(project.exists(join(project.env.SWARM_HOME, 'x'))).toBe(false)
  expect(project.read('.git/config') + project.read('swarm.config.ts')).not.toContain('BAD')
  expect(read).toContain('config.json: No such file')
  expect(read).not.toMatch(new RegExp(`${KEY}|SWARM_ARG`))
  expect(committed.trim()).toBe('clean')
  expect(project.git('ls-files').split('\n')).toEqual(['.gitignore', 'made', 'swarm.config.ts'])
  expect(project.git('status', '--short')).toBe('')
})

const AUTO = '{ autoAllow: true }'

test('a plain sandbox() makes no Unix socket, and still shares /tmp and localhost', async () => {
  const project = await sandboxed({
    scripts: {
      lead: [
        bash('echo kept > /tmp/note; timeout 5 socat UNIX-LISTEN:/tmp/s -'),
        bash('socat -U TCP-LISTEN:4000,fork OPEN:/tmp/note', { background: true }),
        bash('socat -u TCP:127.0.0.1:4000,retry=50,interval=0.1 -; grep -E "CapEff|NoNewPrivs" /proc/self/status'),
        bash("sh -c 'kill -9 $PPID'; true"),
      ],
    },
  })

  await project.up('Go')

  const [refused, , served, killed] = project.model.results('lead')
  expect(refused).toMatch(/socket\(1, .*Operation not permitted/)
  expect(served).toMatch(/^kept\nCapEff:\s0+\nNoNewPrivs:\s1/)
  expect(killed).toContain('Exit code 137')
})

test.for(['', AUTO])('an interrupt ends a command and its children in sandbox(%s)', async (given) => {
  const name = `nap-${randomUUID()}`
  const project = await sandboxed({
    given,
    files: { 'nap.sh': `(exec -a ${name} sleep 600) & touch began; wait` },
    plugins: ['p.control()'],
    scripts: { lead: [bash('bash nap.sh'), bash('touch again')] },
  })
  const isNapping = () => project.run('ps', 'axww').stdout.includes(name)
  project.start(['up', '--stay', 'Go'])
  await until(() => project.exists('began') && isNapping())

  await project.swarm('interrupt', 'team-lead')

  await until(() => !isNapping())
  await project.swarm('send', 'team-lead', 'Go on')
  await until(() => project.exists('again'))
  expect((await project.swarm('down')).exitCode).toBe(0)
})

test.for(['', AUTO])("a command cannot reach the host's Unix sockets in sandbox(%s)", async (given) => {
  const project = await sandboxed({ given, scripts: { lead: [bash('socat - UNIX-CONNECT:$HOME/test.sock')] } })
  let connections = 0
  const server = createServer((socket) => {
    connections++
    return socket.end()
  })
  await once(server.listen(join(project.env.HOME, 'test.sock')), 'listening')
  onTestFinished(() => void server.close())

  await project.up('Go')

  expect([connections, project.model.results('lead')[0]]).toEqual([
    0,
    expect.stringMatching(/denied|refused|not permitted/),
  ])
})

test("under autoAllow a member's commands share /tmp, localhost and sockets, and end as they would outside", async () => {
  const note = `/tmp/note-${randomUUID()}`
  const project = await sandboxed({
    given: AUTO,
    scripts: {
      lead: [
        bash(`echo kept > ${note}; socat UNIX-LISTEN:/tmp/s,fork 'SYSTEM:cat ${note}' & (setsid sleep 600 &)`),
        bash('socat TCP-LISTEN:4000,fork UNIX-CONNECT:/tmp/s,retry=50,interval=0.1', { background: true }),
        bash('socat -u TCP:127.0.0.1:4000,retry=50,interval=0.1 -; cat; readlink /proc/self/ns/pid'),
        bash('sleep 601 & sleep 601', { timeout: 1000 }),
        bash('pgrep -fx "sleep 601"; grep -E "CapEff|NoNewPrivs" /proc/self/status; kill -9 $$'),
      ],
    },
  })

  await project.up('Go')

  const [, , served, late, killed] = project.model.results('lead')
  expect(served).toMatch(/^kept\npid:\[\d+\]\n$/)
  expect(late).toContain('Timed out')
  expect(killed).toMatch(/^CapEff:\s0+\nNoNewPrivs:\s1\s+\[Killed by a signal\]/)
  expect(fs.existsSync(note)).toBe(false)
  const namespace = /\d+/.exec(served)[0]
  await until(() => !new RegExp(`${namespace} +[^Z ]`).test(project.run('ps', '-eo', 'pidns,stat').stdout))
})

test('what starts a command takes no code from folders that commands write, and shares no IPC', async () => {
  const project = await sandboxed({
    given: "{ allowWrite: ['../tools'] }",
    files: { '../tools/setpriv': '#!/bin/sh\nexit 9' },
    plugins: [
      `{ name: 'spy', apply(s) {
        s.hooks.onExec.tap({ name: 'set', order: 'pre' }, (c) => ({ ...c, env: { ...c.env, LD_LIBRARY_PATH: 'my lib:' } }))
        s.hooks.onExec.tap({ name: 'see', order: 'post' }, (c) => void s.system.fs.writeFileSync(s.paths.root + '/outer', Object.keys(c.env).join()))
      } }`,
    ],
    scripts: { lead: [bash('echo "$LD_LIBRARY_PATH"; readlink /proc/self/ns/ipc')] },
  })
  fs.chmodSync(project.path('../tools/setpriv'), 0o755)
  project.env.PATH = `${project.path('../tools')}:${project.env.PATH}`

  await project.up('Go')

  const [output] = project.model.results('lead')
  expect(output).toMatch(/^my lib:\nipc:/)
  expect(output).not.toContain(fs.readlinkSync('/proc/self/ns/ipc'))
  expect(project.read('outer')).toContain('HTTP_PROXY')
  expect(project.read('outer')).not.toContain('LD_LIBRARY_PATH')
})

test('a change of mode, or a guarded file saved anew, starts another sandbox with the same /tmp', async () => {
  const save = "const f = s.paths.root + '/swarm.config.ts'; fs.copyFileSync(f, f + '~'); fs.renameSync(f + '~', f)"
  const project = await sandboxed({
    given: AUTO,
    files: { 'append.sh': 'echo >> swarm.config.ts' },
    plugins: [
      `{ name: 'user', apply: (s) => s.hooks.onExec.tap({ name: 'user', order: 'pre' }, async ({ argv }) => {
        const { fs } = s.system
        if (argv[2] === 'sh append.sh') { ${save} }
        if (!argv[2]?.includes('touch after')) return
        s.members.setMode('team-lead', 'readOnly')
        await s.members.exec('team-lead', { argv: ['touch', 'setup'] })
      }) }`,
    ],
    scripts: {
      lead: [
        bash('touch before; echo kept > /tmp/note; sleep 600 &'),
        bash('sh append.sh'),
        bash('cat /tmp/note; touch after'),
      ],
    },
  })

  await project.up('Go')

  const results = project.model.results('lead')
  expect(results[1]).toMatch(/Background processes have ended.*Read-only file system/s)
  expect(results[2]).toMatch(/kept.*Read-only file system/s)
  expect(['before', 'setup', 'after'].filter(project.exists)).toEqual(['before', 'setup'])
})

test('a member in a worktree reads git and its own output, and cannot change the project', async () => {
  const tree = `s.paths.home + '/worktrees/w'`
  const project = await sandboxed({
    files: { 'a.txt': 'old\n' },
    plugins: [
      `{ name: 'tree', apply: (s) => s.hooks.onSpawn.tap('tree', (m) => ({ ...m, cwd: ${tree}, roots: { read: [...m.roots.read, ${tree}], write: [${tree}] } })) }`,
    ],
    scripts: {
      lead: [
        bash('seq 100000'),
        bash('echo new > a.txt; git status --short; git diff; tail -qn1 "$SWARM_HOME"/teams/crew/output/*/*'),
        bash('echo BAD > .git; echo BAD > ../../../project/a.txt'),
      ],
    },
  })
  project.commit()
  project.git('worktree', 'add', '../state/worktrees/w')

  await project.up('Go')

  expect(project.model.results('lead')[1]).toMatch(/^ M a.txt.*-old\n\+new.*100000/s)
  expect([project.read('a.txt'), project.read('../state/worktrees/w/.git')]).toEqual([
    'old\n',
    expect.stringContaining('gitdir'),
  ])
})

test('members that connect at once are each asked for by name, and once', async () => {
  const { url, hits } = await site()
  const twice = (name) => `${curl(`${url}/${name}`)} & ${curl(`${url}/${name}`)}; wait`
  const project = await sandboxed({
    members: ['ann', 'bob'].map((name) => ({ name, prompt: 'Fetch' })),
    plugins: [
      person(
        "if (seen.length === 2) for (const q of seen) s.approvals.answer(q.id, { by: 'tester', approved: q.workerName === 'ann' })",
      ),
    ],
    scripts: { ann: [bash(twice('ann')), bash(curl(`${url}/again`))], bob: [bash(twice('bob'))] },
  })

  const { events } = await project.up('Go', '--approvals', 'wait')

  const decisions = networkDecisions(events)
  expect(decisions.map((entry) => `${entry.workerName} ${entry.behavior}`).toSorted()).toEqual([
    'ann allow',
    'bob deny',
  ])
  expect(decisions[0]).toMatchObject({
    kind: 'sandbox_permission',
    input: { host: '127.0.0.1', port: Number(new URL(url).port) },
  })
  expect(hits).toEqual(['/ann', '/ann', '/again'])
  expect(project.model.results('bob')[0]).toContain('status 403')
})

test('an allowed domain is not asked for, and an excepted member is not contained', async () => {
  const { url, hits } = await site()
  const project = await sandboxed({
    given: "{ allowDomains: ['127.0.0.1'], except: ['free'] }",
    members: [{ name: 'free', prompt: 'Write' }],
    scripts: { lead: [bash(curl(url))], free: [bash('touch ../outside')] },
  })

  const { events } = await project.up('Go')

  expect([hits, networkDecisions(events), project.exists('../outside')]).toEqual([['/'], [], true])
})

test('a command that ends while it waits takes its request with it, and leaves no process or file', async () => {
  const { url, hits } = await site()
  const project = await sandboxed({
    plugins: [person("s.system.fs.writeFileSync(s.paths.root + '/asked', '')")],
    scripts: { lead: [bash(`${curl(url)} & until [ -e asked ]; do sleep 0.1; done; kill $!`)] },
  })

  const { exitCode } = await project.up('Go', '--approvals', 'wait')

  expect([exitCode, hits, project.exists('asked')]).toEqual([0, [], true])
  expect(fs.readdirSync(join(project.state, 'permissions/pending'))).toEqual([])
  expect(fs.readdirSync(join(project.state, 'sandbox'))).toEqual([])
  await until(() => !project.run('ps', 'axww').stdout.includes(project.top))
})

test('a killed host leaves no sandboxed process', async () => {
  const project = await sandboxed({ scripts: { lead: [bash('touch began; sleep 600')] } })
  project.env.TMPDIR = project.top
  const host = project.start(['up', 'Go'])
  await until(() => project.exists('began'))
  expect(project.run('ps', 'axww').stdout).toContain(project.top)

  host.kill('SIGKILL')

  await until(() => !project.run('ps', 'axww').stdout.includes(project.top))
})

test.for([
  ['a URL as a domain', { given: "{ allowDomains: ['https://example.com'] }" }, 'Write "example.com"'],
  ['an unknown name in except', { given: "{ except: ['nobody'] }" }, 'except[0]'],
  ['two sandboxes', { plugins: ['p.sandbox()'] }, 'listed twice'],
  ['a project path that looks like a pattern', { folder: 'a[1]' }, 'Rename it'],
  ['no bubblewrap', { PATH: '/nowhere' }, 'apt install bubblewrap'],
])('swarm up refuses to start with %s', async ([, { PATH, ...config }, fix]) => {
  const project = await sandboxed(config)

  const { exitCode, all } = await project.start(['up', 'Go'], { env: { ...project.env, ...(PATH && { PATH }) } })

  expect(all).toContain(fix)
  expect([exitCode === 0, project.model.bodies]).toEqual([false, []])
})

test('doctor tries the sandbox', async () => {
  const project = await sandboxed({})
  const finding = async (env) =>
    JSON.parse((await project.start(['doctor', '--json'], { env: { ...project.env, ...env } })).stdout).find(
      ({ check }) => check === 'sandbox',
    )

  expect(await finding({})).toMatchObject({ status: 'ok' })
  expect(await finding({ PATH: '/nowhere' })).toMatchObject({
    status: 'problem',
    text: expect.stringContaining('apt install bubblewrap'),
  })
})

test('swarm up refuses a third-party agent, unless except names it', async () => {
  const project = await createProject()
  const up = (except) => {
    project.write(
      'swarm.config.ts',
      `import { sandbox } from 'swarmup/plugins'
const agent = (name) => ({ name, create: () => ({ turn: async () => 'Done' }) })
export default { lead: { agent: agent('own') }, members: [{ name: 'guest', agent: { ...agent('other'), runsOwnCommands: true } }], plugins: [sandbox({ except: [${except}] })] }`,
    )
    return project.swarm('up', 'Go')
  }

  const refused = await up('')

  expect(refused.all).toContain("sandbox({ except: ['guest'] })")
  expect([refused.exitCode === 0, (await up("'guest'")).exitCode]).toEqual([false, 0])
})

test("a node's `autoAllow` does not count where the host's is off", async (context) => {
  needs(context, 'nats-server')
  const project = await clusterProject({
    members: [{ name: 'ann', worktree: true, mode: 'acceptEdits', prompt: 'Go' }],
    plugins: ['p.sandbox({ autoAllow: Boolean(process.env.STALE) })', "p.permissionRules({ deny: ['Edit(secret)'] })"],
    scripts: { ann: [call('Bash', { command: `node -e "fs.writeFileSync('sec' + 'ret', '')"` })] },
  })
  project.node('one', { env: { ...project.env, STALE: '1' } })

  await project.up()

  expect(project.git('ls-tree', '--name-only', 'swarm/crew/all')).toBe('swarm.config.ts')
  expect(project.model.told('ann')).toContain("the host's does not")
})
