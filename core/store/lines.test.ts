import fc from 'fast-check'
import { memfs } from 'memfs'
import { expect, test } from 'vitest'
import { dropTornLine, linesBefore, linesFrom } from './lines.js'

const line = fc
  .tuple(fc.constantFrom('a', 'é', '🙂'), fc.oneof(fc.nat(5), fc.integer({ min: 8185, max: 8195 }), fc.nat(40_000)))
  .map(([text, n]) => text.repeat(n))

test('whole lines read the same forwards and backwards, and only a torn end is dropped', () => {
  fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), line, (lines, torn) => {
      const { fs } = memfs({ '/log': lines.map((text) => `${text}\n`).join('') + torn })
      const forwards = [...linesFrom(fs, '/log')]
      expect(forwards.map(({ text }) => text)).toEqual(lines.filter(Boolean))
      expect([...linesBefore(fs, '/log')].toReversed()).toEqual(forwards)
      const warnings = []
      dropTornLine({ fs, warn: (text) => warnings.push(text) }, '/log')
      fs.appendFileSync('/log', 'next\n')
      expect([...linesFrom(fs, '/log')].map(({ text }) => text)).toEqual([...lines.filter(Boolean), 'next'])
      expect(warnings).toHaveLength(torn ? 1 : 0)
    }),
    { seed: 1 },
  )
})
