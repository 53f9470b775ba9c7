import fc from 'fast-check'
import { expect, test } from 'vitest'
import { UsageError } from './exit.js'
import { parseSince } from './since.js'

// A Monday morning.
const now = new Date(2026, 2, 16, 8, 0)
const march = (day, ...time) => new Date(2026, 2, day, ...time).getTime()

test.each([
  ['2h', march(16, 6)],
  ['1h30m', march(16, 6, 30)],
  ['1.5 Hours ago', march(16, 6, 30)],
  ['an hour ago', march(16, 7)],
  ['7:15', march(16, 7, 15)],
  ['22:30:15', march(15, 22, 30, 15)],
  ['10 PM', march(15, 22)],
  ['12am', march(16)],
  ['noon', march(15, 12)],
  ['today', march(16)],
  ['yesterday at 6:30pm', march(15, 18, 30)],
  ['fri', march(13)],
  ['last monday', march(9)],
  ['March 14th, 2026', march(14)],
  ['14 mar 22:00', march(14, 22)],
  ['Dec 28', new Date(2025, 11, 28).getTime()],
  ['2026-03-14', march(14)],
  ['2026-03-14T22:30', march(14, 22, 30)],
  ['2026-03-14 22:30 -05:30', Date.UTC(2026, 2, 15, 4)],
])('%s', (text, at) => expect(parseSince(text, now)).toBe(at))

test.each(['', '5', '-2h', '2x', 'soon', '25:00', '13pm', '7:61', '2026-02-30', '2026-13-01', '03/04', 'ago'])(
  '"%s" is refused',
  (text) => expect(() => parseSince(text, now)).toThrow("can't read"),
)

test('the future is refused', () => expect(() => parseSince('today 9:00', now)).toThrow('in the future'))

test('an ISO time is read exactly, and any text gives a past moment or a usage error', () => {
  const past = fc.date({ min: new Date(0), max: now, noInvalidDate: true })
  fc.assert(
    fc.property(past, (date) => parseSince(date.toISOString(), now) === date.getTime()),
    { seed: 1 },
  )
  const piece = fc.constantFrom('1', '30', '2026', ':', '-', ' ', '.', 'h', 'pm', 'mar', 'z', 'today')
  fc.assert(
    fc.property(fc.string({ unit: piece }), (text) => {
      try {
        return parseSince(text, now) <= now.getTime()
      } catch (error) {
        return error instanceof UsageError
      }
    }),
    { seed: 1, numRuns: 1000 },
  )
})
