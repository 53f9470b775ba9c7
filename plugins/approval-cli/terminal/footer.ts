import { HOST, LEAD } from '../../../core/index.js'
import type { Editor } from './editor.js'
import type { View } from './view.js'
import { oneLine, widthOf, wrap } from './wrap.js'

/** The input line and the hints. They are drawn without ink, so that a key shows at once. */
export function footerRows(view: View, editor: Editor, columns: number): { rows: string[]; cursor: number } {
  const prompt = `${view.review ? 'Your answer' : `To ${wrap(view.chosen?.name ?? LEAD, 20)[0]}`} › `
  const { text, cursor } = editor.view(columns - widthOf(prompt))
  const note = outcomeOf(view) ?? view.note
  const last = note ? `\x1b[33m${oneLine(note)}` : `\x1b[2m${hintsOf(view)}`
  return {
    rows: [`\x1b[1${view.review ? ';33' : ''}m${prompt}\x1b[0m${text}`, `${last}\x1b[0m`],
    cursor: widthOf(prompt) + cursor,
  }
}

function outcomeOf({ review }: View): string | undefined {
  if (!review || review.request.status === 'pending') return undefined
  const { status, answer } = review.request
  if (answer?.by === HOST) return 'This request was withdrawn. Ctrl-R next · Esc back'
  return `Already ${status}${answer ? ` by ${answer.by}` : ''}. Ctrl-R next · Esc back`
}

function hintsOf({ review, chosen }: View): string {
  if (review)
    return `y (once), ${review.request.rules?.length ? 'a (always), ' : ''}${review.request.similarRules?.length ? 's (similar), ' : ''}n [why], then Enter · ↑↓ scroll · Ctrl-R next · Esc back`
  return `↑↓ members · PgUp older · ${chosen ? 'Esc feed' : '@name'} · Ctrl-X interrupt · /help · /quit`
}
