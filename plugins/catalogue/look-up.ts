import type { MemberSpec } from '../../core/index.js'
import table, { type Row } from './table.js'

const parsed = new Map<string, Row[]>()

/** What the catalogue knows of a vendor's model today. */
export function lookUp(vendor: string, modelId: string): Pick<MemberSpec, 'price' | 'contextWindow'> {
  const rows: Row[] = parsed.get(vendor) ?? JSON.parse(table[vendor] ?? '[]')
  parsed.set(vendor, rows)
  const find = (id: string): Row | undefined => rows.find(({ match }) => matches(match, id.toLowerCase()))
  const row = find(modelId) ?? find(modelId.replace(/-(20\d\d)(\d\d)(\d\d)\b/, '-$1-$2-$3'))
  const price = row?.prices.findLast(({ from }) => !from || Date.parse(from) <= Date.now())?.price
  return { price, contextWindow: row?.contextWindow }
}

function matches(rule: Row['match'], id: string): boolean {
  if ('or' in rule) return rule.or.some((part) => matches(part, id))
  if ('and' in rule) return rule.and.every((part) => matches(part, id))
  if ('equals' in rule) return id === rule.equals.toLowerCase()
  if ('starts_with' in rule) return id.startsWith(rule.starts_with.toLowerCase())
  if ('ends_with' in rule) return id.endsWith(rule.ends_with.toLowerCase())
  if ('contains' in rule) return id.includes(rule.contains.toLowerCase())
  return new RegExp(rule.regex).test(id)
}
