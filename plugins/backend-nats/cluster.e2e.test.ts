import { once } from 'node:events'
import fs from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { jetstreamManager } from '@nats-io/jetstream'
import { connect as connectToNats } from '@nats-io/transport-node'
import { execa } from 'execa'
import { after, call, say } from 'swarmup/testing'
import { beforeEach, expect, onTestFinished, test } from 'vitest'
import { clusterProject, startBroker } from '../../tests/support/cluster.js'
import { needs } from '../../tests/support/needs.js'
import { BIN, isAlive, KEY, scratch, until } from '../../tests/support/project.js'

beforeEach((context) => needs(context, 'git', 'nats-server'))

const bash = (command) => call('Bash', { command })
const write = (file_path, content) => call('Write', { file_path, content })
const FREE = { mode: 'bypassPermissions' }

test('members wait for a node with room, and use its key, which the host lacks', async () => {
  const project = await clusterProject({
    ...FREE,
    members: ['ann', 'bob'].map((name) => ({ name, prompt: 'Go' })),
    plugins: ["p.permissionRules({ deny: ['Read(~/.ssh/**)'] })"],
    scripts: { ann: [bash('env')], bob: [bash('cat ~/.ssh/id')] },
  })
  project.start(['up', '--stay'], { env: { ...project.env, TEST_KEY: 'another-made-up-key-0002' } })
  await until(async () => (await project.member('ann'))?.detail?.includes('needs a node'))

  project.node('one', { capacity: 1 })
  await until(() => project.model.told('lead').includes('ann has finished'))
  expect(await project.member('bob')).toMatchObject({ state: 'starting' })
  project.node('two', { env: { ...project.env, HOME: join(project.top, 'far-home') } })
  await until(() => project.model.told('lead').includes('bob has finished'))

  expect((await project.swarm('status')).stdout).toMatch(/ann .*nats on one.*\nbob .*nats on two/)
  expect(
    project.model.bodies
      .filter(({ messages }) => messages[0].content.startsWith('You are ann'))
      .map(({ authorization }) => authorization),
  ).toEqual([`Bearer ${KEY}`, `Bearer ${KEY}`])
  expect(project.model.results('bob')[0]).toContain('Read(~/.ssh/**) denies it')
  expect(project.model.results('ann')[0]).not.toMatch(/TEST_KEY|SWARM_CLUSTER_KEY/)
})

test('work lands from two nodes, a conflict goes back to its author, and a new node gets what was saved', async () => {
  const complete = (id) => call('TaskUpdate', { id, status: 'completed' })
  const project = await clusterProject({
    ...FREE,
    files: { 'shared.txt': 'base\n', 'old.txt': '', '.gitignore': 'ready\n' },
    worktree: true,
    lead: { worktree: false },
    members: [{ name: 'ann' }, { name: 'bob' }],
    plugins: [
      "p.worktrees({ setup: 'pwd > ready' })",
      "p.taskList({ verify: 'grep -q /nodes/ ready', tasks: [{ subject: 'A', owner: 'ann' }, { subject: 'B', owner: 'bob' }] })",
    ],
    scripts: {
      ann: [
        async () => {
          await until(() => project.model.results('bob').length > 1)
          return bash('echo ann > shared.txt; rm old.txt; printf "\\0\\377" > data.bin')
        },
        complete('1'),
      ],
      bob: [
        call('TaskClaim', { id: '2' }),
        bash('echo bob > shared.txt'),
        say('Paused.'),
        after('GO ON', complete('2')),
        bash('grep "^[<>]" shared.txt; ls'),
        write('shared.txt', 'ann\nbob\n'),
        complete('2'),
      ],
    },
  })
  const nodes = { one: project.node('one', { capacity: 1 }), two: project.node('two', { capacity: 1 }) }
  project.start(['up', '--stay'])
  await until(
    async () =>
      (await project.json('tasks'))[0]?.status === 'completed' && project.model.told('lead').includes('Paused.'),
  )

  nodes[(await project.member('bob')).node].kill()
  project.node('three')
  await until(async () => (await project.member('bob')).node === 'three')
  await project.swarm('send', 'bob', 'GO ON')
  await until(async () => (await project.json('tasks'))[1].status === 'completed')

  expect(project.model.told('bob')).toMatch(
    /conflict.*shared\.txt.*yours: Task 2: B \(bob\)\n>+ landed: Task 1: A \(ann\)\ndata\.bin/s,
  )
  expect(project.git('show', 'swarm/crew/all:shared.txt')).toBe('ann\nbob')
  expect(project.git('ls-tree', '--name-only', 'swarm/crew/all').split('\n')).toEqual([
    '.gitignore',
    'data.bin',
    'shared.txt',
    'swarm.config.ts',
  ])
  expect(project.git('status', '--short')).toBe('')
})

test('a broker that is killed and comes back loses and repeats nothing, whatever its payload limit', async () => {
  const mail = Array.from({ length: 60 }, (_, n) => `<${n}>`)
  const project = await clusterProject({
    plugins: ['p.budget({ maxExchanges: 1000 })'],
    members: [{ name: 'ann', prompt: `${'長'.repeat(40_000)} END` }],
    scripts: {
      ann: mail.map((text, n) => async () => {
        if (n === 30) await restart()
        return call('SendMessage', { to: 'team-lead', text })
      }),
    },
  })
  const config = join(project.top, 'nats.conf')
  fs.writeFileSync(config, 'max_payload: 16384')
  let { broker } = project
  async function restart() {
    await broker.kill()
    void startBroker(project.top, project.port, ['-js', '-c', config]).then((next) => (broker = next))
  }
  await restart()
  await until(() => broker !== project.broker)
  project.node('one')

  const { status, events } = await project.up()

  expect(status).toBe('done')
  expect(project.model.told('lead').match(/<\d+>/g)).toEqual(mail)
  expect(project.model.told('ann')).toContain('長 END')
  expect(events.filter(({ text }) => text?.includes('Restarting'))).toEqual([])
})

test('a node that is cut off stops its member before another starts it, and rejoins empty', async (context) => {
  needs(context, 'unshare', 'nsenter', 'ip', 'socat')
  let wasAlive
  const project = await clusterProject({
    ...FREE,
    members: [{ name: 'ann', prompt: 'Go' }],
    scripts: {
      ann: [
        bash('trap "" TERM; echo $$ > ../pid; sleep 600'),
        () => {
          wasAlive = isAlive(pid)
          return say('Moved.')
        },
      ],
    },
  })
  // The node's namespace has only loopback, on which two ports lead out through sockets in the filesystem.
  const bridges = await Promise.all(
    [project.port, new URL(project.model.url).port].map(async (port) => {
      const path = join(project.top, `port-${port}`)
      const server = createServer((inner) =>
        inner
          .on('error', () => {})
          .pipe(connect(port, '127.0.0.1').on('error', () => {}))
          .pipe(inner),
      )
      await once(server.listen(path), 'listening')
      onTestFinished(() => void server.close())
      return `socat TCP-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr UNIX-CONNECT:${path} &`
    }),
  )
  const script = `ip link set lo up; ${bridges.join(' ')} sleep 0.5; exec "$@"`
  const far = execa(
    'unshare',
    ['--map-root-user', '--net', 'sh', '-c', script, 'sh', process.execPath, BIN, 'node', '--name', 'far'],
    { cwd: project.clone('far'), env: project.env, extendEnv: false, reject: false, detached: true, stdio: 'ignore' },
  )
  onTestFinished(() => void project.run('kill', '-KILL', '--', `-${far.pid}`))
  const network = (state) =>
    execa('nsenter', [
      '-t',
      String(far.pid),
      '--user',
      '--net',
      '--preserve-credentials',
      'ip',
      'link',
      'set',
      'lo',
      state,
    ])
  const host = project.start(['up', '--stay'])
  const pid = await until(() => project.read('../pid')?.trim())
  project.node('near')
  await until(() => host.output().includes('Node near has joined'))

  await network('down')
  await until(() => project.model.told('lead').includes('Moved.'))
  await network('up')
  await until(() => host.output().split('Node far has joined').length === 3)

  expect(wasAlive).toBe(false)
  expect(project.model.told('ann')).toContain('You now run on another machine')
  expect(project.model.results('ann')).toEqual([expect.stringContaining('outcome is unknown')])
  expect(project.model.requests('ann')).toHaveLength(2)
  expect(await project.member('ann')).toMatchObject({ node: 'near', state: 'idle' })
})

test('each wrong set-up gets a message with the fix', async () => {
  const project = await clusterProject({
    members: [{ name: 'ann' }],
    flags: ['-js', '--auth', 'made-up-broker-token'],
    settings: 'token: process.env.TOKEN',
  })
  const refusal = async (env) => (await project.start(['up'], { env: { ...project.env, ...env } })).stderr
  expect(await refusal({ TOKEN: 'wrong' })).toMatch(/Could not connect.*Authorization/)
  project.env.TOKEN = 'made-up-broker-token'
  expect(await refusal({ SWARM_CLUSTER_KEY: '' })).toContain('Set SWARM_CLUSTER_KEY')

  const host = project.start(['up', '--stay'])
  const foreign = project.clone('foreign')
  for (const line of ['checkout -q --orphan other', 'commit -qm Other']) project.git('-C', foreign, ...line.split(' '))
  const stale = project.clone('stale')
  project.write(
    join(stale, 'swarm.config.ts'),
    project.read('swarm.config.ts').replace('plugins: [', 'plugins: [p.coordinator(), '),
  )
  const nodes = [
    [
      project.node('keyless', { env: { ...project.env, SWARM_CLUSTER_KEY: 'x'.repeat(32) } }),
      'has another SWARM_CLUSTER_KEY',
    ],
    [project.node('foreign', { cwd: foreign }), 'in another project. Start it in a full clone'],
    [project.node('stale', { cwd: stale }), "other plugins than the host's. Pull"],
  ]
  for (const [node, words] of nodes) await until(() => node.output().includes(words) && host.output().includes(words))
  await project.swarm('down')

  await project.broker.kill()
  expect(await refusal()).toMatch(/Could not connect.*nats-server -js/)
  await startBroker(project.top, project.port, [])
  expect(await refusal()).toMatch(/no JetStream.*nats-server -js/)
})

const ADDRESSES = [
  ['tls://', /does not support 'tls'/],
  ['nats://ann:made-up-password@', /Give credentials in `user` and `pass`/],
  ['ssl://', /Write an address as/],
]
test.for(ADDRESSES)('an address that starts with %s is not taken for a plain one', async ([start, why]) => {
  const project = await clusterProject({})
  project.configure({ plugins: [`p.natsBackend({ servers: ['${start}127.0.0.1:${project.port}'] })`] })

  const { all } = await project.swarm('doctor')

  expect(all).toMatch(why)
  expect(all).not.toContain('made-up-password')
})

/** A project whose account on the broker has these JetStream limits. */
async function limitedTo(limits, config) {
  const file = join(scratch(), 'nats.conf')
  fs.writeFileSync(
    file,
    `accounts { A { jetstream { ${limits} }, users [{ user: ann, password: made-up-password }] } }`,
  )
  const settings = "user: 'ann', pass: 'made-up-password'"
  const project = await clusterProject({ ...config, flags: ['-js', '-c', file], settings })
  async function streams() {
    const connection = await connectToNats({
      servers: `127.0.0.1:${project.port}`,
      user: 'ann',
      pass: 'made-up-password',
    })
    const list = await (await jetstreamManager(connection)).streams.list().next()
    await connection.close()
    return list
  }
  return {
    ...project,
    streams,
    doctor: async () => (await project.json('doctor')).find(({ check }) => check === 'nats'),
  }
}

test('an account that demands a size gets a stream that fits, and doctor leaves the streams as they were', async () => {
  const project = await limitedTo('max_bytes_required: true, max_file: 5MB, max_streams: 1', {
    members: [{ name: 'ann', prompt: 'Go' }],
  })
  expect(await project.doctor()).toMatchObject({ status: 'ok' })
  expect(await project.streams()).toEqual([])
  project.node('one')

  expect(await project.up()).toMatchObject({ status: 'done' })

  const [{ created }] = await project.streams()
  expect(await project.doctor()).toMatchObject({ status: 'ok' })
  expect(await project.streams()).toMatchObject([{ created, config: { max_bytes: 4 * 1024 * 1024, discard: 'new' } }])
})

test.for([
  ['max_bytes_required: true, max_file: 500KB', /insufficient storage/],
  ['max_file: 100KB', /may store 102400 bytes/],
])('doctor finds that an account with %s has no room', async ([limits, why]) => {
  expect(await (await limitedTo(limits)).doctor()).toMatchObject({
    status: 'problem',
    text: expect.stringMatching(why),
  })
})

const LONG = 'x '.repeat(30_000)
test.for([
  ['the host', { members: [{ name: 'ann', prompt: LONG }] }, ''],
  ['a node', { members: [{ name: 'ann', prompt: 'Go' }], scripts: { ann: [say(LONG)] } }, 'Node one: '],
])('a message of %s that passes the quota is reported with the cause', async ([, config, from]) => {
  const project = await limitedTo('max_file: 40KB', config)
  project.node('one')
  const host = project.start(['up', '--stay', '--json'])

  await until(() =>
    host.output().includes(`"${from}Could not use the JetStream stream SWARMUP: resource limits exceeded`),
  )
})
