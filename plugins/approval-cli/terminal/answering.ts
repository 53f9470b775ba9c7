import { SwarmError, type PermissionRequest } from '../../../core/index.js'
import type { Editor } from './editor.js'
import { layoutOf } from './layout.js'
import { runAnswer } from './lines.js'
import type { Source } from './source.js'
import { forPerson, type View } from './view.js'
import { widthOf } from './wrap.js'

/** How long a request that the user did not ask for is on screen before an answer to it may begin. */
const READING_MS = 1000

export interface Answering {
  /** Ctrl-R. */
  openNext(): void
  /** Call it before a key or a paste goes into the answer. */
  typing(): void
  submit(): Promise<void>
  leave(): void
  /** Call it once a frame is on screen. */
  drawn(): void
  /** Whether a message is only the last answer, typed twice. */
  isEcho(message: string): boolean
}

/** Takes the user through the requests. An answer counts only if it was begun after its request could be seen. */
export function createAnswering(view: View, source: Source, line: Editor): Answering {
  /** The open request takes answers that begin from `readyAt`, which is `pause` after it is drawn. */
  let gate = { readyAt: Infinity, pause: 0, isOffered: false }
  let [beganAt, answeredAt, displacedAt] = [0, -Infinity, -Infinity]
  /** The short requests that the list has shown whole, and the first in it. */
  let listed: { whole: Set<string>; first?: string } = { whole: new Set() }
  /** Those that the user has answered, and that wait for somebody else too. */
  const held = new Set<string>()
  const isRecent = (at: number): boolean => performance.now() - at < READING_MS

  function open(request: PermissionRequest | undefined, isOffered: boolean): void {
    line.take()
    view.review = request && { request, top: 0 }
    const pause = isOffered || isRecent(displacedAt) ? READING_MS : 0
    gate = { readyAt: pause === 0 && request && listed.whole.has(request.id) ? 0 : Infinity, pause, isOffered }
  }

  function openNext(): void {
    const current = view.review?.request
    // An answer, then Ctrl-R at once, asks for the request that has just opened by itself.
    if (current?.status === 'pending' && gate.isOffered && performance.now() < gate.readyAt) return open(current, false)
    const all = [...forPerson(view), ...view.pending.filter(({ forLead }) => forLead)]
    const first = current ? undefined : listed.first
    if (first && !all.some(({ id }) => id === first)) displacedAt = performance.now()
    open(all[(all.findIndex(({ id }) => id === current?.id) + 1) % all.length], false)
    if (!view.review) view.note = 'Nothing waits for you.'
  }

  async function submit(): Promise<void> {
    const { review } = view
    const text = line.take().trim()
    if (review?.request.status !== 'pending') return
    if ((text ? beganAt : performance.now()) < gate.readyAt) {
      // Keys that keep coming keep it shut.
      gate = { ...gate, readyAt: Infinity, pause: READING_MS }
      throw new SwarmError('USAGE', 'Typed too soon, so nothing was answered. Read this request, then answer.')
    }
    const { request } = review
    const later = forPerson(view).slice(forPerson(view).findIndex(({ id }) => id === request.id) + 1)
    const outcome = await runAnswer(source, request, text)
    answeredAt = performance.now()
    if (outcome.status === 'pending') held.add(request.id)
    const left = forPerson(view).filter(({ id }) => id !== request.id && !held.has(id))
    if (view.review === review) open(left.find(({ id }) => later.some((each) => each.id === id)) ?? left[0], true)
    view.note =
      outcome.status === 'pending'
        ? `Your answer was taken, and the request still waits. ${outcome.reason}`
        : `You ${outcome.status} ${request.workerName}'s request.${view.review ? ` ${left.length} to answer: here is the next.` : ''}`
  }

  function drawn(): void {
    const now = performance.now()
    if (view.review) {
      if (gate.readyAt === Infinity) gate.readyAt = now + gate.pause
      listed.first = undefined
      return
    }
    const { columns, queue } = layoutOf(view)
    const waiting = forPerson(view)
    if (listed.first && waiting[0] && waiting[0].id !== listed.first) displacedAt = now
    const whole = waiting.slice(0, queue.first && 1 + queue.others).filter((each) => isShort(each, columns))
    listed = { whole: new Set(whole.map(({ id }) => id)), first: waiting[0]?.id }
  }

  return {
    openNext,
    submit,
    drawn,
    typing: () => void (line.text() || (beganAt = performance.now())),
    leave: () => open(undefined, false),
    isEcho: (message) => isRecent(answeredAt) && /^(y|yes|no?|a|s)$/i.test(message),
  }
}

const isShort = ({ description, detail, workerName, toolName }: PermissionRequest, columns: number): boolean =>
  !detail &&
  description.length < columns &&
  !description.includes('\n') &&
  widthOf(workerName + toolName + description) < columns / 2
