import { setTimeout as sleep } from 'node:timers/promises'
import { call, say } from 'swarmup/testing'
import { beforeEach, expect, test } from 'vitest'
import { needs } from '../../tests/support/needs.js'
import { createProject, isAlive, until } from '../../tests/support/project.js'
import { openScreen } from '../../tests/support/screen.js'

beforeEach((context) => needs(context, 'tmux'))

const SMALL = { columns: 80, rows: 24 }
const bash = (command) => call('Bash', { command })
const pendingIn = async (project) => (await project.json('approvals')).map(({ description }) => description)

test('a request that appears in the middle of a message takes none of its keys', async () => {
  let isTyping = false
  const project = await createProject({
    members: [{ name: 'coder', prompt: 'Go' }],
    scripts: {
      coder: [
        async () => {
          await until(() => isTyping)
          return bash('touch made')
        },
        say('Made it.'),
      ],
    },
  })
  const screen = openScreen(project, ['up'], { ...SMALL, env: ['CI=true'] })
  await screen.shows('To team-lead')
  screen.type('please tr')
  await screen.shows('please tr')
  isTyping = true
  await screen.shows('1 to answer')
  screen.type('y\ry\r')

  await until(() => /please try[^]*\by\b/.test(project.model.told('lead')))
  expect(await pendingIn(project)).toEqual(['touch made'])
  expect(screen.tmux('display', '-p', '#{window_bell_flag}')).toBe('1')

  screen.type('a draft')
  screen.press('C-r')
  await screen.shows(/Always adds +Bash\(touch made\)/)
  screen.type('are you sure\r')
  await screen.shows('Type y, a, s or n')
  screen.type('y\r')
  await screen.shows('Made it.')
  await screen.shows('To team-lead › a draft')
  expect(project.exists('made')).toBe(true)

  screen.press('C-c')
  screen.type('/quit\r')
  await screen.shows(/BEFORE[^]*EXIT 0/)
  expect(screen.tmux('display', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}')).toBe('0 1 1')
})

test('one answer settles one request, and the loser of a race is told who won', async () => {
  const names = ['ann', 'bob', 'cy']
  const project = await createProject({
    members: names.map((name) => ({ name, prompt: 'Go' })),
    scripts: Object.fromEntries(names.map((name) => [name, [bash(`touch ${name}`)]])),
  })
  const screen = openScreen(project, ['up'])
  await screen.shows('3 to answer')
  const [first, second, third] = await project.json('approvals')
  screen.type('\x12n use the script\r')
  await until(() => project.model.told(first.workerName).includes('use the script'))
  await screen.shows('2 to answer')

  screen.press('C-r')
  await screen.shows('request 1 of 2')
  await project.swarm('reject', second.id)
  await screen.shows(/Already rejected by \w+/)
  screen.type('y\rmore')
  await screen.shows('Your answer › more')
  expect(await pendingIn(project)).toEqual([third.description])

  screen.type('\x12a\r')
  await until(() => project.exists(third.workerName))
  expect((await project.json('audit', '--decision', 'allow')).at(-1).answer).toMatchObject({ always: true })
  expect([first, second].map(({ workerName }) => project.exists(workerName))).toEqual([false, false])
})

test('a 1 MiB command can be read to its end, with what could repaint the screen spelt out', async () => {
  const command = `touch START \r\x1b[2K\u202e ${'長い行 '.repeat(20_000)}${'x'.repeat(800_000)} END`
  const project = await createProject({ scripts: { lead: [bash(command)] } })
  const screen = openScreen(project, ['up', 'Go'], { ...SMALL, env: ['NO_COLOR=1'] })
  await screen.shows('touch START \\r\\x1b[2K\\u202e 長い行')
  screen.press('C-r')
  await screen.shows(/rows 1-\d+ of \d{5}/)
  screen.press('End')
  await screen.shows(/x END/)
  expect(screen.tmux('capture-pane', '-pe')).not.toMatch(/\[3[0-8][m;]/)
  screen.tmux('resize-window', '-x', '50', '-y', '14')
  await screen.shows(/^─{50}\nYour answer/m)
})

test('an edit shows as a coloured diff', async () => {
  const project = await createProject({
    files: { 'a.txt': 'old\n' },
    scripts: { lead: [call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' })] },
  })
  const screen = openScreen(project, ['up', 'Go'])
  await screen.shows('1 to answer')
  screen.press('C-r')
  await screen.shows('+new')
  expect(screen.tmux('capture-pane', '-pe')).toMatch(/\[31m\S*-old[^]*\[32m\S*\+new/)
})

test('an attached view pages through a history on disk, writes, interrupts, and leaves the team running', async () => {
  const reads = Array.from({ length: 40 }, (_, n) => call('Glob', { pattern: `step-${n}` }))
  const project = await createProject({
    members: [{ name: '調査', prompt: 'The first job', mode: 'bypassPermissions' }],
    scripts: { 調査: [...reads, bash('sleep 100')] },
  })
  project.start(['up', '--stay'])
  await until(() => project.model.requests('調査').length === 41)
  const screen = openScreen(project, ['attach'], { rows: 60 })
  await screen.shows(/調査 +● working +sleep 100/)

  screen.press('Up')
  await screen.shows('step-39')
  screen.press('PageUp', 'PageUp', 'PageUp')
  await screen.shows('The first job')
  screen.press('C-x')
  await screen.shows(/調査 +○ idle/)

  screen.type('@nobody hello\r')
  await screen.shows(/› @nobody hello\s+No member is named "nobody"/)
  screen.press('C-u')
  screen.type('@調\t')
  screen.tmux('set-buffer', 'two\nlines')
  screen.tmux('paste-buffer', '-p')
  screen.press('Enter')
  await until(() => project.model.told('調査').includes('two\nlines'))

  screen.press('C-c')
  await screen.shows(/The team goes on[^]*EXIT 0/)
  expect((await project.json('status')).running).toBe(true)
})

test('an idle screen is not redrawn, and closing the terminal stops the team in order', async () => {
  const project = await createProject({
    scripts: { lead: [say('All done.')] },
    plugins: ["{ name: 'loud', apply: (s) => s.hooks.onTurnEnd.tap('loud', () => console.log('A plugin prints.')) }"],
  })
  const screen = openScreen(project, ['up', 'Go'])
  await screen.shows(/\* A plugin prints[^]*The team is quiet/)
  const [{ pid }] = (await project.json('status')).members
  screen.tmux('pipe-pane', `cat > ${project.path('written')}`)
  await sleep(1200)
  expect(project.read('written')).toBe('')

  screen.tmux('kill-server')
  await until(() => !isAlive(pid))
  expect(await project.json('status')).toMatchObject({ running: false, status: expect.stringMatching(/stopped|done/) })
})

test('similar calls are granted for a time, and a written rule for good', async () => {
  const project = await createProject({
    scripts: { lead: [bash('touch a'), bash('touch b'), bash('rm a'), bash('rm b'), say('Tidied.')] },
  })
  const screen = openScreen(project, ['up', 'Go'], SMALL)
  await screen.shows('1 to answer')
  screen.press('C-r')
  await screen.shows(/Similar adds +Bash\(touch:\*\)/)
  screen.type('s 8x\r')
  await screen.shows('"8x" is not a length of time')
  screen.press('C-u')
  screen.type('s 8h\r')
  await screen.shows(/1 to answer[^]*rm a|rm a[^]*1 to answer/)
  screen.press('C-r')
  await screen.shows(/Always adds +Bash\(rm a\)/)
  screen.type('rule Bash(rm *)\r')
  await screen.shows('Tidied.')

  const answers = (await project.json('audit')).flatMap(({ answer }) => answer ?? [])
  expect(answers).toMatchObject([{ rules: ['Bash(touch:*)'], forMs: 8 * 3_600_000 }, { rules: ['Bash(rm *)'] }])
})
