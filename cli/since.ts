import { UsageError } from './exit.js'

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
]
const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ')
const MAX_CHARS = 100

const AMOUNT = /(\d*\.?\d+) ?([a-z]+) ?/g
const TIME =
  /(?:^|(?: at)? |(?<=\d)t)(?<hour>\d\d?)(?=:| ?[ap]m)(?::(?<minute>[0-5]\d)(?::(?<second>[0-5]\d(?:\.\d+)?))?)? ?(?<half>[ap]m)? ?(?<zone>z|utc|gmt|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?$/
const DATES = [
  /^(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)$/,
  /^(?<month>[a-z]+) (?<day>\d\d?)(?:st|nd|rd|th)?(?: (?<year>\d{4}))?$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th)? (?<month>[a-z]+)(?: (?<year>\d{4}))?$/,
]

type Day = [year: number, month: number, day: number]

/** The moment that a value of `--since` names, in milliseconds since 1970. */
export function parseSince(given: string, now = new Date(), flag = '--since'): number {
  const text = given
    .toLowerCase()
    .replace(/[\s,]+/g, ' ')
    .trim()
  const readings = text && text.length <= MAX_CHARS ? (lengthAgo(text, now) ?? moments(text, now)) : []
  const past = readings.find((at) => at <= now.getTime())
  if (past !== undefined) return past
  throw new UsageError(
    readings.length > 0
      ? `${flag} "${given}" is in the future. It is now ${now.toString()}.`
      : `${flag} can't read "${given.slice(0, MAX_CHARS)}". Give a length (45m, 2h, 1d), a time (22:30, 10pm) or a date (yesterday, 2026-03-14, "2026-03-14 22:30").`,
  )
}

function lengthAgo(text: string, now: Date): [number] | undefined {
  if (text === 'now') return [now.getTime()]
  const length = text.replace(/ ago$/, '').replace(/^an? /, '1 ')
  if (length.replace(AMOUNT, '') !== '') return undefined
  let at = now.getTime()
  for (const [, amount, unit = ''] of length.matchAll(AMOUNT))
    at -= Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? NaN)
  return Number.isNaN(at) ? undefined : [at]
}

/** What a day, a time or both may mean, latest first. */
function moments(given: string, now: Date): number[] {
  const text = given.replace(/\bnoon$/, '12:00').replace(/\bmidnight$/, '0:00')
  const time = TIME.exec(text)
  const { hour = 0, minute = 0, second = 0, half, zone } = time?.groups ?? {}
  if (half ? Number(hour) < 1 || Number(hour) > 12 : Number(hour) > 23) return []
  const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour)
  const clock = [hours, Number(minute), 0, Math.round(Number(second) * 1000)] as const
  const date = text.slice(0, time?.index)
  // In another zone it may already be tomorrow.
  const days = date ? daysOf(date, now) : [-1, 0, 1, 2].map((count) => daysAgo(count, now))
  return days.map((day) => (zone ? Date.UTC(...day, ...clock) - offsetOf(zone) : new Date(...day, ...clock).getTime()))
}

function offsetOf(zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? []
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000
}

const daysAgo = (count: number, now: Date): Day => [now.getFullYear(), now.getMonth(), now.getDate() - count]
const indexIn = (names: string[], word: string): number =>
  word.length < 3 ? -1 : names.findIndex((name) => name.startsWith(word))

function daysOf(text: string, now: Date): Day[] {
  if (text === 'today' || text === 'yesterday') return [daysAgo(text === 'today' ? 0 : 1, now)]
  const weekday = indexIn(WEEKDAYS, text.replace(/^last /, ''))
  if (weekday >= 0) {
    const count = (now.getDay() - weekday + 7) % 7
    return (count === 0 && text.startsWith('last ') ? [7] : [count, count + 7]).map((each) => daysAgo(each, now))
  }
  const { year, month = '', day } = DATES.map((form) => form.exec(text)?.groups).find(Boolean) ?? {}
  const index = /\d/.test(month) ? Number(month) - 1 : indexIn(MONTHS, month)
  return (year ? [Number(year)] : [now.getFullYear(), now.getFullYear() - 1])
    .map((each): Day => [each, index, Number(day)])
    .filter((each) => new Date(...each).getMonth() === index)
}
