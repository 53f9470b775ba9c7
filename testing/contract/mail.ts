import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import type { Stage } from './stage.js'

const digest = (text: string): string => createHash('sha256').update(text).digest('hex')

export async function mail(stage: Stage): Promise<void> {
  // Wide characters fall across the chunks of any stream, and quotes and line ends grow when they are escaped.
  const texts = ['first', '€"\n🐝x'.repeat(10_000), 'between', '"\\é'.repeat(2 ** 18), ...'0123456789']
  await stage.configure({
    lead: `async ({ mail, call }) => {
      for (const { from, type, text } of mail) {
        if (from === 'echo') note(type, JSON.stringify(text))
        if (from === 'user') for (const text of ${JSON.stringify(texts)}) await call('SendMessage', { to: 'echo', text })
      }
    }`,
    members: `{ name: 'echo', agent: async ({ mail, call, receive }) => {
      for (let n = 0; n < ${texts.length}; n++) await call('SendMessage', { to: 'team-lead', text: (mail[n] ?? await receive()).text })
      // A turn whose last call is mail to the lead makes no report.
      await call('Glob', { pattern: '*.ts' })
      return 'é'.repeat(50_000)
    } }`,
  })

  await stage.up('Go').ends('done')

  const received = (type: string): string[] => stage.notes(type).map((line) => digest(JSON.parse(line)))
  assert.deepEqual(received('text'), texts.map(digest), 'The mail that came back differs from what was sent.')
  assert.deepEqual(received('report'), [digest('é'.repeat(50_000))], 'The report did not arrive whole, and once.')
}
