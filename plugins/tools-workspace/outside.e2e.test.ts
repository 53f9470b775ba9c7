import fs from 'node:fs'
import { join } from 'node:path'
import { createTeam } from 'swarmup'
import { expect, test } from 'vitest'
import { serve } from '../../tests/support/model-server.js'
import { isAlive, scratch, until } from '../../tests/support/project.js'

const KEY = 'made-up-key-0123456789'

/** Runs a function as the lead, on real files and processes. */
async function asLead(work) {
  const env = { PATH: process.env.PATH, OPENAI_API_KEY: KEY, COPY: `Bearer ${KEY}`, KEPT: 'yes' }
  const config = {
    mode: 'bypassPermissions',
    lead: { agent: ({ call }) => work(async (command, more) => (await call('Bash', { command, ...more })).text, call) },
  }
  const dir = scratch()
  fs.mkdirSync(join(dir, 'project'))
  const { status, reason } = await createTeam(config, { cwd: join(dir, 'project'), home: join(dir, 'state'), env }).run(
    'Go',
  )
  expect(status, reason).toBe('done')
}

test('a command has no stdin and no keys, and reports how it ended', () =>
  asLead(async (bash) => {
    expect(await bash('cat; echo out; exit 3')).toBe('out\n\n[Exit code 3]')
    expect(await bash('echo "$OPENAI_API_KEY|$COPY|$KEPT"')).toBe('||yes\n')
    expect(await bash('printf made-up-key-; sleep 0.1; printf 0123456789')).toBe('[redacted]')
  }))

test('a command returns when its shell exits, and what it left running ends with the member', async () => {
  const pids = []
  await asLead(async (bash) => {
    pids.push(Number(await bash('sleep 100 & echo $!')))
    const [log] = (await bash('echo $$; exec sleep 100', { background: true })).match(/\/\S+$/)
    pids.push(await until(() => Number(fs.readFileSync(log, 'utf8'))))
    expect(pids.map(isAlive)).toEqual([true, true])
  })

  expect(pids.map(isAlive)).toEqual([false, false])
})

test('a background command that ends at once gives its output and code', () =>
  asLead(async (bash) => {
    expect(await bash('echo no port; exit 3', { background: true })).toBe('no port\n\n[Exit code 3]')
  }))

test('a time-out kills children that ignore SIGTERM', () =>
  asLead(async (bash) => {
    const text = await bash('trap "" TERM; sleep 100 & echo $!; wait', { timeout: 1000 })

    expect(text).toContain('Timed out')
    expect(isAlive(Number.parseInt(text))).toBe(false)
  }))

test('of a flood of output the model gets both ends, and the disk a bounded part that it may read', () =>
  asLead(async (bash, call) => {
    const text = await bash('echo START; yes filler | head -c 100000000; echo END')

    const [path] = text.match(/\/\S+\.log/)
    expect(text).toMatch(/^START.*END\n$/s)
    expect([text.length < 30_000, fs.statSync(path).size < 17 * 2 ** 20]).toEqual([true, true])
    expect((await call('Read', { file_path: path, limit: 1 })).text).toMatch(/^START/)
  }))

test('WebFetch gives text, and follows redirects only on the host that was approved', async () => {
  const other = await serve((_, response) => response.end('SECRET'))
  const url = await serve(({ url: path }, response) => {
    if (path === '/page')
      response.writeHead(200, { 'content-type': 'text/html' }).end('<script>x()</script><p>Hello &amp; welcome</p>')
    else response.writeHead(302, { location: path === '/near' ? '/page' : other }).end()
  })

  await asLead(async (_, call) => {
    expect((await call('WebFetch', { url: `${url}/near` })).text).toBe('Hello & welcome')
    expect((await call('WebFetch', { url: `${url}/far` })).text).toContain('on another host')
    expect(await call('WebFetch', { url: 'file:///etc/hostname' })).toMatchObject({ isError: true })
  })
})
