// The work that every peer does: `node NAME.mjs MEMBERS STEPS`, in a folder that has files/0 to files/STEPS-1.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'

const [members, steps] = process.argv.slice(2).map(Number)
if (!(Number.isInteger(members) && members > 0 && Number.isInteger(steps) && steps >= 0))
  throw new Error('Give the number of members and the number of steps, such as: 50 100')

export const STEPS = steps
export const INSTRUCTIONS = 'You read files.'
export const DESCRIPTION = 'Reads a file.'

let reads = 0

/** The body of the tool. It is synchronous because that costs the least CPU. */
export function read({ file_path }) {
  reads++
  return readFileSync(file_path, 'utf8')
}

/**
 * What a model does next, given the last tool result if there is one: a call, or nothing at the end.
 * It takes constant time, and throws unless the result is the text of the file that was asked for.
 */
export function nextCall(lastId, text) {
  const step = lastId === undefined ? 0 : Number(lastId.slice(1)) + 1
  if (step > 0 && !(text.startsWith(`file ${step - 1}\n`) && text.length === 4096))
    throw new Error(`Step ${step} got the wrong text.`)
  return step < steps ? { id: `c${step}`, input: { file_path: `files/${step}` } } : undefined
}

/** Runs all members at once. Each gives its last words, and its count of messages from the model and the tool. */
export async function runAll(member) {
  const results = await Promise.all(Array.from({ length: members }, (_, n) => member(`m${n}`)))
  for (const result of results) assert.deepEqual(result, { text: 'Done.', messages: 2 * steps + 1 })
  assert.equal(reads, members * steps)
}
