import fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../tests/support/project.js'
import { auditSearch } from './audit.js'

const line = (n) =>
  `${JSON.stringify({ decidedAt: n, behavior: n % 3 ? 'allow' : 'deny', workerName: 'ann', toolName: 'Bash', description: `écho ${n} ${'é'.repeat(400)}`, decidedBy: 'rules' })}\n`

test('a search follows a log that grows, tears, is replaced or is damaged', async () => {
  const permissions = scratch()
  const path = join(permissions, 'audit.ndjson')
  const search = auditSearch({ permissions }, (text) => text)
  const found = async (filter) => {
    const { matches, rows } = await search(filter)
    return [matches, rows.length, rows[0]?.at]
  }
  expect(await found('')).toEqual([0, 0, undefined])

  fs.writeFileSync(path, Array.from({ length: 3000 }, (_, n) => line(n)).join('') + line(3000).slice(0, 50))
  expect(await Promise.all([found(''), found(''), found('DENY Écho')])).toEqual([
    [3000, 200, 2999],
    [3000, 200, 2999],
    [1000, 200, 2997],
  ])
  fs.appendFileSync(path, line(3000).slice(50))
  expect(await found('DENY Écho')).toEqual([1001, 200, 3000])

  fs.writeFileSync(path, line(1))
  expect(await found('')).toEqual([1, 1, 1])
  fs.appendFileSync(path, 'null\n')
  await expect(search('')).rejects.toThrow(`${path} is damaged`)
})
