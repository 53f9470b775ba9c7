import { messageOf } from '../../../core/index.js'
import { footerRows } from './footer.js'
import { frameRows } from './frame.js'
import { createKeys } from './keys.js'
import { layoutOf } from './layout.js'
import { refreshHistory } from './moves.js'
import { openScreen } from './screen.js'
import type { Source, Terminal } from './source.js'
import type { Row } from './spans.js'
import { addToFeed, applyEvent, forPerson, needsPerson, reusing, type View } from './view.js'

const MIN_FRAME_GAP_MS = 100
const MAX_FRAME_GAP_MS = 1000
/** While events pour in, drawing rests this many times as long as it took. */
const REST_FACTOR = 20

export async function openTerminal(source: Source): Promise<Terminal> {
  const view: View = {
    team: await source.view(),
    status: await source.status(),
    pending: [...(await source.pending())],
    own: [],
    streams: new Map(),
  }
  let frame: Row[] = []
  let next: { at: number; timer: NodeJS.Timeout } | undefined
  let restUntil = 0
  let isOpen = true

  function paint(): void {
    if (!isOpen || frame.length === 0) return
    const { rows, cursor } = footerRows(view, keys.editor(), process.stdout.columns)
    screen.paint([...frame, ...rows], cursor)
  }

  async function draw(): Promise<void> {
    next = undefined
    try {
      const [team, status] = await Promise.all([source.view(), source.status()])
      view.team = { ...team, feed: reusing(view.team.feed, team.feed) }
      view.status = status
      await refreshHistory(view, source)
    } catch (error) {
      view.note = messageOf(error)
    }
    const startedAt = performance.now()
    frame = frameRows(view, layoutOf(view))
    paint()
    keys.drawn()
    const now = performance.now()
    restUntil = now + Math.min(MAX_FRAME_GAP_MS, Math.max(MIN_FRAME_GAP_MS, (now - startedAt) * REST_FACTOR))
  }

  /** Nothing else draws, so an idle screen costs nothing. */
  function drawAt(at: number): void {
    if (!isOpen || (next && next.at <= at)) return
    clearTimeout(next?.timer)
    next = { at, timer: setTimeout(draw, Math.max(0, at - performance.now())) }
  }

  async function act(action: () => unknown): Promise<void> {
    drawAt(0)
    try {
      await action()
    } catch (error) {
      view.note = messageOf(error)
    }
    drawAt(0)
  }

  const keys = createKeys(view, source, act)
  const screen = openScreen({
    key: (text, key) => keys.press(text, key) && paint(),
    resize: () => drawAt(0),
    output(text) {
      if (!text.trim()) return
      addToFeed(view, { text: text.trimEnd(), tone: 'quiet' })
      drawAt(restUntil)
    },
    hangUp: () => source.quit(false),
  })
  if (forPerson(view).length > 0) screen.bell()
  drawAt(0)

  return {
    show(event) {
      applyEvent(view, event)
      if (isOpen && needsPerson(event)) screen.bell()
      drawAt(restUntil)
    },
    close() {
      if (isOpen) screen.close()
      isOpen = false
      clearTimeout(next?.timer)
    },
  }
}
