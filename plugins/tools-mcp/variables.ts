import type { Env } from '../../core/index.js'
import { address, definedOf, type ServerOptions } from './options.js'

const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g

export interface Expanded {
  options: ServerOptions
  /** The variables that were filled in. */
  used: Record<string, string>
  /** Why the server can't start. It is not thrown here, since verbs and workers load the config without the variables. */
  problem?: string
  /** Left as written in `args`, where they may be meant for a shell. */
  unsetInArgs: string[]
}

/** Fills in `${VAR}` and `${VAR:-default}`, as a `.mcp.json` has them. A value is not expanded again. */
export function expand(given: ServerOptions, variables: Env): Expanded {
  const used: Record<string, string> = {}
  const [unset, unsetInArgs] = [new Set<string>(), new Set<string>()]
  const fill = (text: string, missing = unset): string =>
    text.replaceAll(VARIABLE, (written, name: string, fallback?: string) => {
      const value = Object.hasOwn(variables, name) ? variables[name] : undefined
      if (value) return (used[name] = value)
      if ((fallback ?? value) === undefined) missing.add(name)
      return fallback ?? value ?? written
    })
  const fillValues = (values: ServerOptions['env']): ServerOptions['env'] =>
    values && Object.fromEntries(Object.entries(definedOf(values)).map(([name, value]) => [name, fill(value)]))
  const options = {
    ...given,
    command: given.command && fill(given.command),
    args: given.args?.map((arg) => fill(arg, unsetInArgs)),
    env: fillValues(given.env),
    url: given.url && fill(given.url),
    headers: fillValues(given.headers),
  }
  const wrongUrl = given.url && address.safeParse(options.url).error?.issues[0]?.message
  const problem =
    unset.size > 0
      ? `It needs ${[...unset].join(', ')}. Set that in your shell or in the .env beside the config.`
      : wrongUrl && `With its variables filled in, its \`url\` is wrong: ${wrongUrl}`
  return { options, used, problem, unsetInArgs: [...unsetInArgs] }
}
