import { printable } from '../../core/index.js'

/** A text as code. It holds no line break of any kind, so it is safe in a `//` comment too. */
export const literal = (text: string): string =>
  /^[ -&(-[\]-~]*$/.test(text) ? `'${text}'` : printable(JSON.stringify(text))

export function list(items: string[], indent: string): string {
  const line = `[${items.map(literal).join(', ')}]`
  return line.length <= 90 ? line : `[\n${items.map((item) => `${indent}  ${literal(item)},\n`).join('')}${indent}]`
}
