import type { MarkedToken, Token, Tokens } from 'marked'
import { h, type ComponentChildren } from 'preact'
import { useMemo } from 'preact/hooks'
import { readable, tokensOf } from '../../../lib/markdown-tokens.js'

/**
 * Draws a model's Markdown. It runs nothing, fetches nothing and hides nothing: HTML, comments, link definitions,
 * addresses and titles are all shown as text.
 */
export const Markdown = ({ text }: { text: string }) => useMemo(() => drawMarkdown(text), [text])

export function drawMarkdown(text: string) {
  const tokens = tokensOf(text)
  return <div class="markdown">{tokens ? draw(tokens) : <p class="as-written">{text}</p>}</div>
}

const draw = (tokens: Token[]): ComponentChildren => (tokens as MarkedToken[]).map(drawOne)

function drawOne(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'space':
      return undefined
    case 'text':
      return token.tokens ? draw(token.tokens) : readable(token.text)
    case 'escape':
      return token.text
    case 'paragraph':
      return <p>{draw(token.tokens)}</p>
    case 'heading':
      // Below the page's own headings, so that none passes for one of them.
      return h(`h${Math.min(token.depth + 3, 6)}`, null, draw(token.tokens))
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, draw(token.tokens))
    case 'br':
    case 'hr':
      return h(token.type, null)
    case 'codespan':
      return <code>{token.text}</code>
    case 'code':
      return (
        <pre>
          {token.lang && <small>{token.lang}</small>}
          <code>{token.text}</code>
        </pre>
      )
    case 'list':
      return h(token.ordered ? 'ol' : 'ul', null, draw(token.items))
    case 'list_item':
      return (
        <li value={/^\s*(\d+)/.exec(token.raw)?.[1]} class={token.task ? 'to-do' : undefined}>
          {draw(token.tokens)}
        </li>
      )
    case 'checkbox':
      return <input type="checkbox" disabled checked={token.checked} aria-label={token.checked ? 'Done' : 'To do'} />
    case 'table':
      return dropsCells(token) ? <pre>{token.raw}</pre> : drawTable(token)
    case 'link':
      return drawLink(token)
    case 'def':
      return <p class="as-written">{token.raw.trimEnd()}</p>
    case 'html':
      return token.block ? <p class="as-written">{token.raw.trimEnd()}</p> : token.raw
    default:
      return token.raw
  }
}

/** Only the address is a link, so a click goes where it reads. */
function drawLink({ href, text, title, tokens, raw }: Tokens.Link): ComponentChildren {
  const address = readable(href)
  if (!/^https?:\/\//i.test(address)) return raw
  const link = (
    <a href={address} target="_blank" rel="noopener noreferrer">
      {address}
    </a>
  )
  if (text === href && !title) return link
  return [draw(tokens), ' (', link, title && ` "${readable(title)}"`, ')']
}

function drawTable({ header, rows }: Tokens.Table): ComponentChildren {
  const drawRow = (cells: Tokens.TableCell[]) => (
    <tr>{cells.map((cell) => h(cell.header ? 'th' : 'td', { class: cell.align }, draw(cell.tokens)))}</tr>
  )
  return (
    <div class="sideways">
      <table>
        <thead>{drawRow(header)}</thead>
        <tbody>{rows.map(drawRow)}</tbody>
      </table>
    </div>
  )
}

const contentOf = (text: string): string => text.replace(/[\s|:\\-]/g, '')

/** The lexer drops a row's cells that have no heading. */
function dropsCells({ raw, header, rows }: Tokens.Table): boolean {
  const kept = [...header, ...rows.flat()].map(({ text }) => text)
  return contentOf(raw) !== contentOf(kept.join(''))
}
