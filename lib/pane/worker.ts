import { connect } from 'node:net'
import { createInterface } from 'node:readline'
import { printable, type Team } from '../../core/index.js'
import { socketChannel } from '../socket/channel.js'
import { splitChannel, type PaneFrame } from './frames.js'

type Launch = Extract<PaneFrame, { pane: 'launch' }>

const MAX_HELD_CHARS = 100_000
const CLEAN_UP_MS = 3000

/** The process in a pane. It serves one member, and resolves when the host lets go of it or is gone. */
export async function runWorker(socketPath: string, load: (launch: Launch) => Promise<Team>): Promise<void> {
  const whole = socketChannel(connect(socketPath))
  const send = (frame: PaneFrame): void => whole.send(frame)
  const show = openScreen(send)
  let onLaunch: (launch?: Launch) => void
  const launched = new Promise<Launch | undefined>((resolve) => (onLaunch = resolve))
  const channel = splitChannel(
    whole,
    (frame) => (frame.pane === 'launch' ? onLaunch(frame) : frame.pane === 'show' && show(frame.text)),
    () => {
      onLaunch()
      setTimeout(() => process.exit(), CLEAN_UP_MS)
    },
  )
  send({ pane: 'hello', pid: process.pid })
  const launch = await launched
  if (!launch) return
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, launch.env)
  const team = await load(launch)
  team.hooks.onEvent.tap('worker', (event) => void (event.type === 'notice' && show(`${printable(event.text)}\n`)))
  await team.serveMember(channel)
}

/** Output waits while the user types, so that it can't break up their line. */
function openScreen(send: (frame: PaneFrame) => void): (text: string) => void {
  const { stdin, stdout } = process
  let held: string | undefined
  let isMidLine = false
  function show(text: string): void {
    if (held !== undefined) held = (held + text).slice(-MAX_HELD_CHARS)
    else if (text) {
      stdout.write(text)
      isMidLine = !text.endsWith('\n')
    }
  }
  function release(): void {
    const text = held ?? ''
    ;[held, isMidLine] = [undefined, false]
    lines.setPrompt('')
    stdout.write('\r\x1b[K')
    show(text)
  }

  const lines = createInterface({ input: stdin, output: stdout, prompt: '' })
  stdin.prependListener('data', () => {
    if (held !== undefined) return
    held = ''
    if (isMidLine) stdout.write('\n')
    lines.setPrompt('> ')
    lines.prompt(true)
  })
  stdin.on('data', () => lines.line === '' && release())
  lines.on('line', (text) => text.trim() && send({ pane: 'typed', text }))
  lines.on('SIGINT', () => (lines.line ? lines.write(null, { ctrl: true, name: 'u' }) : send({ pane: 'interrupt' })))
  // The terminal is gone, and so is the worker in a moment.
  for (const source of [lines, stdin, stdout]) source.on('error', () => {})
  return show
}
