import type { Key } from 'node:readline'
import { createAnswering } from './answering.js'
import { interrupt } from './commands.js'
import { completion } from './complete.js'
import { createEditor, type Editor } from './editor.js'
import { layoutOf } from './layout.js'
import { runLine } from './lines.js'
import { chooseMember, scrollPane, scrollReview } from './moves.js'
import { scrollPage } from './pane.js'
import type { Source } from './source.js'
import type { View } from './view.js'

type Bindings = Record<string, (() => unknown) | undefined>

export interface Keys {
  /** The line that takes keys now. A message and an answer each have their own. */
  editor(): Editor
  /** Returns `false` in the middle of a paste, when there is nothing to draw yet. */
  press(text: string | undefined, key: Key): boolean
  /** Call it once a frame is on screen. */
  drawn(): void
}

export function createKeys(view: View, source: Source, act: (action: () => unknown) => void): Keys {
  const [message, answer] = [createEditor(), createEditor()]
  const answering = createAnswering(view, source, answer)
  const editor = (): Editor => (view.review ? answer : message)
  const page = (): number => Math.max(1, layoutOf(view).pane - 1)
  let pasted: string | undefined
  let scrolling = Promise.resolve()
  const scroll = (rows: number): Promise<void> =>
    (scrolling = scrolling.catch(() => {}).then(() => scrollPane(view, source, rows)))

  async function send(): Promise<void> {
    const line = message.take()
    if (answering.isEcho(line)) return void (view.note = `That request has its answer, so "${line}" was not sent.`)
    try {
      if (line.trim()) await runLine(view, source, line.trim())
    } catch (error) {
      message.insert(line)
      throw error
    }
  }

  function complete(): void {
    const { line, choices } = completion(view, message.text())
    if (line !== message.text()) {
      message.take()
      message.insert(line)
    }
    view.note = choices
  }

  const common: Bindings = { 'C-r': answering.openNext }
  const writing: Bindings = {
    ...common,
    return: send,
    enter: send,
    tab: complete,
    up: () => chooseMember(view, -1),
    down: () => chooseMember(view, 1),
    pageup: () => scroll(page()),
    pagedown: () => scroll(-page()),
    escape: () => (view.chosen = view.scrolled = undefined),
    'C-x': () => interrupt({ view, source }),
    'C-c': () => message.take() || source.quit(true),
    'C-d': () => message.text() || source.quit(false),
  }
  const scrollKeys = (by: (view: View, rows: number) => void): Bindings => ({
    up: () => by(view, -1),
    down: () => by(view, 1),
    pageup: () => by(view, -page()),
    pagedown: () => by(view, page()),
    home: () => by(view, -Infinity),
    end: () => by(view, Infinity),
  })
  const closePage = (): void => void (view.page = undefined)
  const reading: Bindings = {
    ...writing,
    ...scrollKeys(scrollPage),
    escape: closePage,
    'C-c': () => message.take() || closePage(),
  }
  const { submit, leave } = answering
  const reviewing: Bindings = {
    ...common,
    return: submit,
    enter: submit,
    ...scrollKeys(scrollReview),
    escape: leave,
    'C-c': leave,
    'C-d': leave,
  }

  function press(text: string | undefined, key: Key): boolean {
    if (view.review && pasted === undefined) answering.typing()
    if (key.name === 'paste-start') pasted = ''
    else if (key.name === 'paste-end') {
      editor().insert(pasted ?? '')
      pasted = undefined
    } else if (pasted !== undefined) pasted += key.sequence
    else {
      view.note = undefined
      const action = (view.review ? reviewing : view.page ? reading : writing)[`${key.ctrl ? 'C-' : ''}${key.name}`]
      if (action) act(action)
      else editor().press(text, key)
    }
    return pasted === undefined
  }

  return { editor, press, drawn: answering.drawn }
}
