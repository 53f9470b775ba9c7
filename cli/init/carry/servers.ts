import * as z from 'zod'
import { messageOf } from '../../../core/index.js'
import { findSecrets } from '../../../lib/secrets/index.js'
import type { Survey } from './index.js'
import { jsonObject, readJson, shaped } from './saved-file.js'
import { trialTeam } from './trial-team.js'

export const SERVERS = '.mcp.json'

const texts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).optional()
const local = z.object({ command: z.string().min(1), args: z.array(z.string()).optional(), env: texts })
const remote = z.object({ url: z.string().regex(/^(https?:\/\/|\$\{)/, 'Give an http or https URL.'), headers: texts })

export interface Server {
  name: string
  entry: z.output<typeof local> | (z.output<typeof remote> & { type?: 'sse' })
  /** The variables that stand in for what may be a secret. */
  variables: string[]
}

export async function offerServers(survey: Survey): Promise<void> {
  const { dir, carried, leave } = survey
  const { mcpServers } = readJson(`${dir}/${SERVERS}`, z.object({ mcpServers: jsonObject }))
  for (const [given, entry] of Object.entries(mcpServers))
    try {
      // Claude Code spells a name so in its tools' names, and so its rules do.
      const name = given.replaceAll(/[^\w-]/g, '_')
      await trialTeam(survey, [name])
      if (carried.servers.some((server) => server.name === name)) throw new Error(`Another server is named ${name}.`)
      carried.servers.push(await withoutSecrets(name, shaped(jsonObject, entry), carried.servers))
    } catch (error) {
      leave(`${SERVERS}, ${given}`, messageOf(error).replace(/^.*\n +- servers\S*: /, ''))
    }
}

async function withoutSecrets(name: string, given: Record<string, unknown>, others: Server[]): Promise<Server> {
  if (given.disabled === true) throw new Error('It is disabled.')
  if (given.type === 'ws') throw new Error('Only stdio, HTTP and SSE servers work here.')
  if (given.oauth || given.headersHelper)
    throw new Error('Its way of signing in does not work here. Give it `headers`.')
  const variables: string[] = []
  const clean = async (label: string, value: string, wanted: string): Promise<string> => {
    if (!(await mayBeSecret(label, value))) return value
    const start = `${name}_${wanted}`.toUpperCase().replaceAll(/\W/g, '_').replace(/^\d/, '_$&')
    const taken = [...variables, ...others.flatMap((other) => other.variables)]
    let variable = start
    for (let count = 2; taken.includes(variable); count++) variable = `${start}_${count}`
    variables.push(variable)
    return `\${${variable}}`
  }
  const cleanAll = async (values: Record<string, string> = {}): Promise<Record<string, string>> => {
    const pairs = []
    for (const [key, value] of Object.entries(values)) pairs.push([key, await clean(key, value, key)])
    return Object.fromEntries(pairs)
  }
  if ('url' in given) {
    const { url, headers } = shaped(remote, given)
    if (/^[^/]*\/\/[^/]*@/.test(url)) throw new Error('Its URL holds a login. Give that in `headers`.')
    if (!url.includes('${') && !URL.canParse(url)) throw new Error('Its URL is not valid.')
    const entry = { url: await clean('', url, 'url'), headers: await cleanAll(headers) }
    return { name, variables, entry: given.type === 'sse' ? { type: 'sse', ...entry } : entry }
  }
  const { command, args = [], env } = shaped(local, given)
  const words = []
  for (const [index, word] of args.entries()) {
    const option = word.startsWith('-') ? '' : (/^-[\w-]+$/.exec(args[index - 1] ?? '')?.[0] ?? '')
    words.push(await clean(option, word, `arg_${index + 1}`))
  }
  const entry = { command: await clean('', command, 'command'), args: words, env: await cleanAll(env) }
  return { name, variables, entry }
}

const SECRET_NAME = /key|token|secret|pass|pwd|auth|cookie|credential|session|signature|dsn|(^|[-_])(pat|pw|sig)$/i

/** It errs towards yes: a variable too many costs a line in `.env`. `label` is the name or option that the value has. */
async function mayBeSecret(label: string, value: string): Promise<boolean> {
  // A variable's default is as literal as the text around it.
  const text = value.replaceAll(/\$\{\w+(?::-([^{}]*))?\}/g, '$1').replaceAll(/\b(Bearer|Basic|Token) +/gi, '')
  if (!text.trim() || /^(true|false)$/.test(text)) return false
  const labels = [label, ...[...text.matchAll(/(?<![\w-])([\w-]+)["']?[=:] *[^\s&]/g)].map(([, name = '']) => name)]
  const isRandom = (text.match(/[a-z\d]{16,}|[\da-f-]{36}/gi) ?? []).some((run) => /\d/.test(run) || run.length >= 24)
  return (
    isRandom ||
    labels.some((name) => SECRET_NAME.test(name)) ||
    /:\/\/[^/@]*[^/@:]@/.test(text) ||
    (await findSecrets(value)).length > 0
  )
}
