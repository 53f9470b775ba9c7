import { suggest } from '../options.js'
import type { Tool } from '../plugin/tool.js'
import type { ToolResult } from '../shapes/entry.js'
import { fold, spelt } from './spelling.js'

/** The tool that a call means, of a member's `own`. A name that is some other tool's is never respelt. */
export function toolNamed<Named extends { name: string }>(
  name: string,
  own: readonly Named[],
  all: ReadonlyMap<string, Tool>,
): Named | undefined {
  const exact = own.find((tool) => tool.name === name)
  if (exact || all.has(name)) return exact
  // Where "__" joins the parts of a name, its place matters.
  const alike = own.filter((tool) => !tool.name.includes('__') || tool.name.toLowerCase() === name.toLowerCase())
  const meant = spelt(
    name,
    alike.map((tool) => tool.name),
  )
  return own.find((tool) => (meant ? tool.name === meant : impliedBy(name, all.get(tool.name))))
}

/** The arguments that go with one of a tool's other names. */
export const impliedBy = (name: string, tool?: Tool): Record<string, unknown> | undefined =>
  Object.entries(tool?.answersTo ?? {}).find(([other]) => fold(other) === fold(name))?.[1]

/** What a member is told of a tool that it lacks. */
export function unknownTool(name: string, own: string[], all: ReadonlyMap<string, Tool>): ToolResult {
  const standIns = own.filter((each) => all.get(each)?.standsInFor?.some((other) => fold(other) === fold(name)))
  const advice = standIns.length > 0 ? `Use ${standIns.join(' or ')} for that.` : suggest(name, own)
  return { text: `You have no tool named "${name}". ${advice}`, isError: true }
}
