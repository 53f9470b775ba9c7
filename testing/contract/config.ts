import { resolve } from 'node:path'
import type { ContractOptions } from './index.js'

/** Parts of a config, as source text, in which `p` is `swarmup/plugins` and `t` is `swarmup/testing`. */
export interface Source {
  members: string
  lead?: string
  plugins?: string
}

export type Call = [tool: string, input: Record<string, unknown>]

export const bash = (command: string): Call => ['Bash', { command }]
export const write = (path: string): Call => ['Write', { file_path: path, content: 'written' }]

/** A member that makes these calls, and then those in any mail that is a JSON list of calls. */
export const puppet = (name: string, calls: Call[], keys: object = {}): string =>
  `{ ...${JSON.stringify({ name, prompt: JSON.stringify(calls), ...keys })}, agent: obey }`

export const configText = ({ backend, plugins }: ContractOptions, source: Source): string => `
import { appendFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import * as p from 'swarmup/plugins'
import * as t from 'swarmup/testing'
${plugins ? `import added from ${JSON.stringify(resolve(plugins))}` : 'const added = []'}

const load = createRequire(${JSON.stringify(import.meta.url)})
const note = (name, line) => appendFileSync(process.env.CONTRACT_NOTES + '/' + name, line + '\\n')

async function obey({ mail, call, member }) {
  for (const { text } of mail) if (text.startsWith('[[')) for (const [tool, input] of JSON.parse(text)) await call(tool, input)
  return JSON.stringify(member)
}

export default {
  name: 'contract',
  backend: ${JSON.stringify(backend)},
  lead: { agent: ${source.lead ?? '() => {}'} },
  members: [${source.members}],
  plugins: [...added, ${source.plugins ?? ''}],
}
`
