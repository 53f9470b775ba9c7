import fs from 'node:fs'
import { join } from 'node:path'
import { flawOf } from './model-server.js'
import { KEY } from './project.js'

const repeats = (items) => items.filter((item, index) => items.indexOf(item) !== index)

/** What went wrong in a soak, from its transcripts, the commands that ran, and what the person was told and said. */
export function faultsOf({ histories, ran, accepted, approved, prompts }) {
  const entries = Object.values(histories).flat()
  const results = new Map(entries.filter(({ kind }) => kind === 'result').map((entry) => [entry.callId, entry]))
  const done = entries
    .flatMap(({ parts = [] }) => parts)
    .filter(({ type, id }) => type === 'call' && results.has(id) && !results.get(id).isError)
  const inputsOf = (tool) => done.filter(({ name }) => name === tool).map(({ input }) => input)
  // Every text that the test or its model writes is unique. The host's own notices are not.
  const read = entries
    .flatMap(({ messages = [] }) => messages)
    .filter(({ text }) => /^(mail|note|said|prompt)-\w+$/.test(text))
    .map(({ to, text }) => `${text} to ${to}`)
  const sent = [...accepted, ...inputsOf('SendMessage')].map(({ to, text }) => `${text} to ${to}`)
  const finished = inputsOf('Bash').map(({ command }) => jobOf(command))
  return [
    ...sent.filter((mail) => !read.includes(mail)).map((mail) => `lost: ${mail}`),
    ...repeats(read).map((mail) => `repeated: ${mail}`),
    ...repeats(ran).map((job) => `run twice: ${job}`),
    ...ran.filter((job) => !approved.includes(job)).map((job) => `not approved: ${job}`),
    ...finished.filter((job) => !ran.includes(job)).map((job) => `reported but not run: ${job}`),
    ...Object.entries(histories).flatMap(([name, history]) => unpaired(history).map((id) => `unpaired: ${name} ${id}`)),
    ...new Set(prompts.flatMap((messages) => flawOf(messages) ?? [])),
  ]
}

export const jobOf = (command) => /job-\d+/.exec(command)[0]

/** A missing result is filled in on the way to the provider, so the stored history is checked as well. */
function unpaired(history) {
  const ids = []
  let open = new Set()
  for (const { kind, callId, parts = [] } of [...history, { kind: 'reply' }]) {
    if (kind === 'result' && !open.delete(callId)) ids.push(callId)
    if (kind !== 'reply' && kind !== 'mail') continue
    ids.push(...open)
    open = new Set(parts.filter(({ type }) => type === 'call').map(({ id }) => id))
  }
  return ids
}

/** Workers, their panes' shells, the tmux server and the commands all name the project's scratch folder. */
export const processesOf = (project) =>
  project
    .run('ps', '-Aww', '-o', 'pid=,args=')
    .stdout.split('\n')
    .filter((line) => line.includes(project.top))

export const filesWithKey = ({ top }) =>
  fs
    .readdirSync(top, { recursive: true })
    .map((path) => join(top, path))
    .filter((path) => fs.lstatSync(path).isFile() && fs.readFileSync(path).includes(KEY))
