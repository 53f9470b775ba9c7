// Stands in for `osascript -l JavaScript -e SCRIPT ARG`, with only what iTerm2's scripting dictionary has.
// Each session is a real terminal: a session of a private tmux server.
import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { runInNewContext } from 'node:vm'

const [file, language, name, flag, script, ...argv] = process.argv.slice(2)
if ([language, name, flag].join(' ') !== '-l JavaScript -e') throw new Error('Unknown options')
const state = JSON.parse(fs.readFileSync(file, 'utf8'))
const tmux = (...args) =>
  spawnSync('tmux', ['-L', 'iterm2', ...args], { env: state.env, encoding: 'utf8' }).stdout.trim()
const live = new Set(['USER', ...tmux('list-sessions', '-F', '#S').split('\n')])
const sessions = () => state.sessions.filter(({ id }) => live.has(id))
const distinct = (list, key) => [...new Map(list.map((item) => [item[key], item])).values()]

function fail(errorNumber, text = 'An error occurred.') {
  throw Object.assign(new Error(text), { errorNumber })
}

/** Anything that the dictionary lacks is an error. */
const only = (members, record) =>
  new Proxy(members, {
    get: (_, key) => (Object.hasOwn(members, key) ? members[key] : fail(-1708, `No ${String(key)}.`)),
    set: (_, key, value) => (record && key === 'name' ? Reflect.set(record, key, value) : fail(-10006)),
  })

function start({ command, ...rest }, place) {
  if (Object.keys(rest).length > 0 || /[\\$'"]/.test(command)) fail(-1701, 'Bad parameter.')
  if (state.openError) fail(state.openError)
  const record = { id: randomUUID(), window: randomUUID(), tab: randomUUID(), ...place }
  tmux('new-session', '-d', '-s', record.id, '-x', '120', '-y', '40', '--', ...command.split(' '))
  state.sessions.push(record)
  live.add(record.id)
  return record
}

function sessionOf(record) {
  const { id, window, tab } = record
  const split = (parameters) =>
    sessions().filter((other) => other.tab === tab).length < state.room
      ? sessionOf(start(parameters, { window, tab }))
      : null
  return only(
    {
      id: () => id,
      splitVerticallyWithDefaultProfile: split,
      splitHorizontallyWithDefaultProfile: split,
      close: () => void tmux('kill-session', '-t', `=${id}`),
    },
    record,
  )
}

const tabOf = (record) =>
  only({
    sessions: () => sessions().flatMap((other) => (other.tab === record.tab ? [sessionOf(other)] : [])),
    currentSession: () => sessionOf(record),
    select: () => void (state.shownTab = record.tab),
  })

function windowOf(record) {
  const own = () => sessions().filter(({ window }) => window === record.window)
  return only({
    tabs: () => distinct(own(), 'tab').map(tabOf),
    currentTab: () => tabOf(own().find(({ tab }) => tab === state.shownTab) ?? record),
    currentSession: () => sessionOf(record),
    createTabWithDefaultProfile(parameters) {
      const made = start(parameters, { window: record.window })
      state.shownTab = made.tab
      return tabOf(made)
    },
  })
}

const app = only({
  running: () => state.error !== -600,
  windows: () => (state.error ? fail(state.error) : distinct(sessions(), 'window').map(windowOf)),
  createWindowWithDefaultProfile: (parameters) => windowOf(start(parameters)),
})
const Application = (id) => (id === 'com.googlecode.iterm2' ? app : fail(-2700, "Application can't be found."))

try {
  console.log(runInNewContext(`${script}\nrun(argv)`, { Application, argv }))
  fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify(state))
  fs.renameSync(`${file}.${process.pid}`, file)
} catch (error) {
  console.error(`execution error: Error: ${error.message} (${error.errorNumber ?? -2700})`)
  process.exitCode = 1
}
