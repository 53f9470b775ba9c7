import fc from 'fast-check'
import stringWidth from 'string-width'
import { expect, test } from 'vitest'
import { printable } from '../../../core/index.js'
import { wrap } from './wrap.js'

test('wrapped rows fit, and lose nothing', () => {
  const piece = fc.constantFrom('a', 'word', ' ', '長', '❤️', '👩‍👩‍👧', 'e\u0301', '\x1b[2K', '\r', '\u202e')
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), fc.integer({ min: 4, max: 30 }), (pieces, columns) => {
      const rows = wrap(pieces.join(''), columns)
      expect(rows.join('')).toBe(printable(pieces.join('')))
      expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(columns)
    }),
    { seed: 1 },
  )
})
