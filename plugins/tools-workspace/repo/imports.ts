const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})(.*)$/
const COMMENT = /<!--[^]*?(?:-->|$)/g
// A span closes with as many backticks as opened it, within its paragraph.
const CODE_SPAN = /(?<!`)(`{1,8})(?!`)(?:(?!\n\n)[^])*?(?<!`)\1(?!`)/g
// An e-mail address has a word before its @.
const MENTION = /(?<=(?:^|\s)[([*_"']{0,4})@((?:\\ |[^\s\]]){1,400})/g

/**
 * What a Markdown text may import with `@path`: for each mention, its spellings, the most literal first.
 * An npm scope or a person's handle looks the same, and differs in that no file has its name.
 */
export function importsIn(markdown: string): string[][] {
  const prose = withoutFences(markdown).replace(CODE_SPAN, '`').replace(COMMENT, ' ')
  return [...prose.matchAll(MENTION)].map(([, word = '']) => {
    const literal = word.replaceAll('\\ ', ' ')
    const bare = literal.replace(/#.*/, '').replace(/[.,;:!?)*_"']+$/, '')
    return [...new Set([literal, bare])].filter(Boolean)
  })
}

function withoutFences(markdown: string): string {
  let open: string | undefined
  const lines = markdown.split('\n').map((line) => {
    const [, fence, rest = ''] = FENCE.exec(line) ?? []
    if (open) {
      if (fence?.startsWith(open) && !rest.trim()) open = undefined
      return ''
    }
    if (!rest.includes('`')) open = fence
    return open ? '' : line
  })
  return lines.join('\n')
}
