import { HOST, LEAD } from '../../../core/index.js'
import type { Editor } from './editor.js'
import { span, type Row } from './spans.js'
import type { View } from './view.js'
import { oneLine, shortened, widthOf } from './wrap.js'

/** The input line and the hints. They are drawn apart from the frame, so that a key shows at once. */
export function footerRows(view: View, editor: Editor, columns: number): { rows: Row[]; cursor: number } {
  const prompt = `${view.review ? 'Your answer' : `To ${shortened(view.chosen?.name ?? LEAD, Math.floor(columns / 3), Math.floor(columns / 8))}`} › `
  const { text, cursor } = editor.view(columns - widthOf(prompt))
  const note = outcomeOf(view) ?? view.note
  const last = note ? span(oneLine(note), 'warning') : span(hintsOf(view), 'quiet')
  return {
    rows: [[span(prompt, view.review ? 'strong warning' : 'strong'), span(text)], [last]],
    cursor: widthOf(prompt) + cursor,
  }
}

function outcomeOf({ review }: View): string | undefined {
  if (!review || review.request.status === 'pending') return undefined
  const { status, answer } = review.request
  if (answer?.by === HOST) return 'This request was withdrawn. Ctrl-R next · Esc back'
  return `Already ${status}${answer ? ` by ${answer.by}` : ''}. Ctrl-R next · Esc back`
}

function hintsOf({ review, page, chosen }: View): string {
  if (review)
    return `y (once), ${review.request.rules?.length ? 'a (always), ' : ''}${review.request.similarRules?.length ? 's (similar), ' : ''}n [why], then Enter · ↑↓ scroll · Ctrl-R next · Esc back`
  if (page) return '↑↓ PgUp PgDn scroll · Esc back · /help'
  return `↑↓ members · PgUp older · ${chosen ? 'Esc feed' : '@name'} · Ctrl-X interrupt · /help · /quit`
}
