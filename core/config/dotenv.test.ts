import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseDotenv } from './dotenv.js'

const parse = async (text, encoding?) => Object.fromEntries(await parseDotenv(Buffer.from(text, encoding)))

test('every variable is read, however the file was saved and whatever lies between them', async () => {
  const line = fc.record({
    before: fc.constantFrom('', '   \n', 'plain text\n', '  # OLD=1\n', '\n'),
    start: fc.constantFrom('', 'export ', '  export\t'),
    equals: fc.constantFrom('=', ' = '),
    quote: fc.constantFrom('', '"', "'", '`'),
    value: fc.stringMatching(/^[\w=:/$é]*$/),
    end: fc.constantFrom('', '  ', ' # why'),
  })
  const saved = fc.constantFrom(['', 'utf8'], ['\ufeff', 'utf8'], ['\ufeff', 'utf16le'])
  await fc.assert(
    fc.asyncProperty(fc.array(line), saved, fc.constantFrom('\n', '\r\n'), async (lines, [mark, encoding], newline) => {
      const text = lines.map((l, n) => `${l.before}${l.start}V${n}${l.equals}${l.quote}${l.value}${l.quote}${l.end}`)
      expect(await parse(mark + text.join('\n').replaceAll('\n', newline), encoding)).toEqual(
        Object.fromEntries(lines.map(({ value }, n) => [`V${n}`, value])),
      )
    }),
    { seed: 1 },
  )
})

test('quotes keep a hash and line breaks, and the last of two values wins', async () => {
  expect(await parse(`A="x # y"\nB="1\r\nC=2"\nD="1\\n2"\nE='1\\n2'\nF=1\nF=2`)).toEqual({
    A: 'x # y',
    B: '1\nC=2',
    D: '1\n2',
    E: '1\\n2',
    F: '2',
  })
})
