import fc from 'fast-check'
import { expect, test } from 'vitest'
import { relabel } from './markers.js'
import { accountOf, messageFor, partsOf } from './message.js'

const pieces = ['\n', '\n\n', '\r', '\0', ' ', 'Why', 'Swarm-Undoes: 1', 'swarm-task : 9', 'Signed-off-by: x', '---']
const text = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''))

test('whatever a model writes, a message has our trailers alone, and gives its account back', () => {
  fc.assert(
    fc.property(text, text, (subject, words) => {
      const account = accountOf(words)
      const message = messageFor({ id: 'id', member: 'ann', task: '1', subject: `Task 1: ${subject}`, account })
      const ours = ['Swarm-Landing: id', 'Swarm-Task: 1', 'Swarm-Member: ann']
      expect(message.match(/^ *(swarm-|signed-off-by|---).*/gim)).toEqual(ours)
      expect(message).not.toContain('\0')
      expect(partsOf(message).account).toBe(account)
      expect([...partsOf(message).trailers.values()]).toEqual(['id', '1', 'ann'])
    }),
    { seed: 1 },
  )
})

test('new labels change neither other bytes nor markers that were in the file before', () => {
  const old = '<<<<<<< HEAD\r\n\xff\r\n=======\r\n>>>>>>> 1234567\r\n'
  const file = (ours, base, theirs) =>
    Buffer.from(`${old}<<<<<<< ${ours}\r\na\r\n||||||| ${base}\r\n=======\r\n>>>>>>> ${theirs}\r\n${old}`, 'latin1')

  expect(relabel(file('HEAD', '7654321', 'abcdef12:b.txt'), 'abcdef12', '$& é', 'bob')).toEqual(
    file('$& \xc3\xa9', 'before both', 'bob, in b.txt'),
  )
})
