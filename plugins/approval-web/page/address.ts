export const EVERYONE = 'all'

/**
 * Who a typed message is for. A leading `@name` or `@all` overrides the chosen recipient, and one that names nobody
 * leaves `to` absent. What can't be a name, such as `@types/node`, is text.
 */
export function addressOf(
  typed: string,
  chosen: string,
  names: string[],
): { to?: string; named?: string; text: string } {
  const [head, named] = /^\s*@([\w-]+)[,:]?(?:\s+|$)/.exec(typed) ?? []
  if (!head || !named) return { to: chosen, text: typed }
  const to = [EVERYONE, ...names].find((name) => name.toLowerCase() === named.toLowerCase())
  return { to, named, text: typed.slice(head.length) }
}
