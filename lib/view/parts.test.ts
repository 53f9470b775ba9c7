import { applyPatch, parsePatch } from 'diff'
import fc from 'fast-check'
import { memfs } from 'memfs'
import { expect, test } from 'vitest'
import { placesOf } from '../worktree-places.js'
import { boardOf } from './board.js'
import { unifiedDiff } from './calls.js'
import { Feed } from './feed.js'
import { readHistory } from './history.js'
import { briefItem, callOf, wholeItem } from './items.js'
import { AS_WRITTEN, relativeTo, wordingOf } from './text.js'

const seeded = { seed: 1, numRuns: 200 }

test.for([
  ['cat /p/app/src/a.ts "/p/app/b"', 'cat src/a.ts "b"'],
  ['cd /p/app && ls /p/app/ /p/app/*', 'cd . && ls ./ ./*'],
  ['/p/app2/a /p/app.old /x/p/app/a file:///p/app/a', '/p/app2/a /p/app.old /x/p/app/a file:///p/app/a'],
  ['/p/app/p/app/a', './p/app/a'],
])('%s is shown as %s', ([text, short]) => {
  expect(relativeTo('/p/app', text)).toBe(short)
})

test("a path in another worktree, or in the user's own files, does not pass for a member's own", () => {
  const { fs } = memfs({ '/p/app/.git/HEAD': '' })
  const team = { name: 't', paths: { root: '/p/app', home: '/h', project: '/h/projects/app-1' } }
  const { worktree } = placesOf(fs, team.name, team.paths)
  fs.mkdirSync(worktree('ann'), { recursive: true })
  const { shorten } = wordingOf(fs, team)

  expect(shorten(`diff ${worktree('ann')}/a ${worktree('anna')}/a /p/app/a`, 'ann')).toBe('diff a …/anna/a …/app/a')
  expect(shorten('cat /p/app/a', 'team-lead')).toBe('cat a')
})

test('no cut leaves part of a key', () => {
  const key = 'QZQZQZQZQZQZQZQZQZQZ'
  const wording = { ...AS_WRITTEN, redact: (text) => text.replaceAll(key, '[redacted]') }
  fc.assert(
    fc.property(fc.nat(30), fc.nat(30), (before, after) => {
      const text = 'x'.repeat(before) + key.repeat(400) + 'x'.repeat(after)
      const happenings = [
        { kind: 'say', text },
        { ...callOf('Bash', { command: text }), result: { text, isError: true } },
        callOf('Write', { file_path: text, content: text }),
      ]
      for (const each of happenings)
        expect(JSON.stringify([briefItem(each, wording), wholeItem(each, wording)])).not.toMatch(/[QZ]/)
    }),
    { ...seeded, numRuns: 30 },
  )
})

test('any input that a model may write makes an item', () => {
  const keys = fc.constantFrom('command', 'file_path', 'pattern', 'content', 'edits', 'old_string', 'new_string')
  const input = fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.jsonValue()))
  fc.assert(
    fc.property(fc.constantFrom('Edit', 'Write', 'Bash'), input, (tool, given) => {
      expect(briefItem(callOf(tool, given), AS_WRITTEN).text).toBeTypeOf('string')
    }),
    seeded,
  )
})

test('a whole diff turns the old text into the new, and a cut one still parses', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', '', '-- x', '++ y', '@@ z'), { maxLength: 12 })
    .map((lines) => lines.map((line) => `${line}\n`).join(''))
  fc.assert(
    fc.property(text, text, fc.integer({ min: 1, max: 8 }), (before, after, limit) => {
      const change = { file: 'a.ts', sides: [[before, after]] }
      expect(applyPatch(before, unifiedDiff(change, Infinity, Infinity).diff)).toBe(after)
      const lines = parsePatch(unifiedDiff(change, limit, 100).diff)[0].hunks.flatMap((hunk) => hunk.lines)
      expect(lines.length).toBeLessThanOrEqual(limit)
    }),
    seeded,
  )
})

test('wherever pages end, each call is shown once, with its own result, though ids repeat', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(6), { minLength: 1 }), fc.integer({ min: 1, max: 7 }), (replies, size) => {
      const names = replies.map((calls, step) => Array.from({ length: calls }, (_, n) => `${step}.${n}`))
      const entries = names.flatMap((calls, at) => [
        {
          kind: 'reply',
          at,
          parts: calls.map((command, n) => ({ type: 'call', id: `${n}`, name: 'Bash', input: { command } })),
        },
        ...calls.map((text, n) => ({ kind: 'result', at, callId: `${n}`, name: 'Bash', text })).toReversed(),
      ])
      function read({ before = entries.length, after }) {
        const start = after ?? Math.max(0, before - size)
        const end = after === undefined ? before : Math.min(entries.length, after + size)
        return { entries: entries.slice(start, end), before: start || undefined, after: end }
      }
      const items = []
      let before
      do {
        const page = readHistory(read, AS_WRITTEN, 'ann', before)
        items.unshift(...page.items)
        before = page.before
      } while (before)

      expect(items.map(({ text, result }) => [text, result.text])).toEqual(names.flat().map((name) => [name, name]))
      expect(new Set(items.map(({ key }) => key)).size).toBe(items.length)
    }),
    seeded,
  )
})

test("the feed is bounded and in order, and keeps each member's last failure", () => {
  const step = fc.record({ member: fc.constantFrom('a', 'b', 'c'), fails: fc.nat(99).map((n) => n === 50) })
  fc.assert(
    fc.property(fc.array(step, { minLength: 150, maxLength: 600, size: 'max' }), (steps) => {
      const all = steps.map(({ member, fails }, at) => ({
        key: `${at}`,
        at,
        member,
        kind: 'call',
        tone: fails ? 'failure' : 'quiet',
      }))
      const feed = new Feed()
      for (const item of all) feed.put(item)
      const items = feed.items()

      expect(items.length).toBeLessThanOrEqual(203)
      expect(items).toEqual(items.toSorted((a, b) => a.at - b.at))
      const failures = new Map(all.filter(({ tone }) => tone === 'failure').map((item) => [item.member, item]))
      for (const failure of failures.values()) expect(items).toContain(failure)
    }),
    { ...seeded, numRuns: 30 },
  )
})

test('a pending task is stuck if a failed one is behind it, blocked if an open one is, and else ready', () => {
  const row = fc.record({
    status: fc.constantFrom('pending', 'pending', 'in_progress', 'completed', 'failed'),
    blockers: fc.uniqueArray(fc.nat(9), { maxLength: 3 }),
  })
  fc.assert(
    fc.property(fc.array(row, { maxLength: 10 }), (rows) => {
      const tasks = rows.map(({ status, blockers }, n) => ({
        id: `${n}`,
        subject: 'Job',
        status,
        blockedBy: blockers.filter((id) => id > n).map(String),
      }))
      const open = ({ blockedBy }) => blockedBy.filter((id) => tasks[id] && tasks[id].status !== 'completed')
      const isDoomed = (task) =>
        task.status === 'failed' || (task.status === 'pending' && open(task).some((id) => isDoomed(tasks[id])))
      const stageOf = (task) =>
        task.status !== 'pending' ? task.status : isDoomed(task) ? 'stuck' : open(task)[0] ? 'blocked' : 'ready'

      expect(boardOf(tasks, String).tasks.map(({ stage, waitsFor }) => [stage, waitsFor])).toEqual(
        tasks.map((task) => [stageOf(task), open(task)]),
      )
    }),
    seeded,
  )
})
