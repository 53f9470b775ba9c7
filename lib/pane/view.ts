import { printable, USER, type MemberSpec, type Swarm, type SwarmEvent } from '../../core/index.js'
import { colorCode, feedItem } from '../feed/index.js'

export interface Views {
  /** Shows a member's doings through `show`. Returns the way to stop. */
  add(name: string, show: (text: string) => void): () => void
}

interface View {
  show(text: string): void
  hasStreamed?: boolean
  isMidLine?: boolean
}

const MAX_MAIL_CHARS = 600
const paint = (code: string, text: string): string => `\x1b[${code}m${text}\x1b[0m`

export const heading = ({ name, color }: MemberSpec): string =>
  `${paint(`1;${colorCode(color)}`, name)} ${paint('2', 'Type to mail it. Ctrl-C ends its turn.')}\n`

/** The host renders each pane's text, since only it sees mail and approvals. */
export function createViews({ hooks }: Swarm): Views {
  const views = new Map<string, View>()

  function line(view: View | undefined, code: string, text: string): void {
    view?.show(`${view.isMidLine ? '\n' : ''}${paint(code, printable(text).replaceAll('\n', '\n  │ '))}\n`)
    if (view) view.isMidLine = false
  }

  function render(event: SwarmEvent): void {
    if (event.type === 'text_delta' || event.type === 'text') {
      const view = views.get(event.member)
      if (!view) return
      if (event.type === 'text_delta' || !view.hasStreamed) view.show(printable(event.text))
      view.hasStreamed = event.type === 'text_delta'
      view.isMidLine = !event.text.endsWith('\n')
      return
    }
    if (event.type === 'message' && event.message.delivery !== 'record') {
      const { from, to, text } = event.message
      line(
        views.get(to),
        from === USER ? '1' : '2',
        `← ${from}: ${text.slice(0, MAX_MAIL_CHARS)}${text.length > MAX_MAIL_CHARS ? ' …' : ''}`,
      )
    }
    if (event.type === 'turn_end') line(views.get(event.member), '2', '(idle)')
    const item = feedItem(event)
    if (item?.member) line(views.get(item.member), item.tone === 'warning' ? '33' : '2', item.text)
  }

  hooks.onEvent.tap('backend-pane', (event) => void (views.size > 0 && render(event)))
  return {
    add(name, show) {
      const view = { show }
      views.set(name, view)
      return () => void (views.get(name) === view && views.delete(name))
    },
  }
}
