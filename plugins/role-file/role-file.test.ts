import { expect, test } from 'vitest'
import { testTeam } from '../../testing/index.js'

async function open(file: string | Buffer, more = {}) {
  return testTeam({ files: { 'a.md': file }, members: [{ name: 'ann', roleFile: 'a.md', ...more }] })
}
const specOf = async (file: string | Buffer, more = {}) => (await (await open(file, more)).diagnose())[1]
const FILE =
  '---\nname: a\ndescription: Use when: code changed\ntools: Read, Grep, Bash(git diff:*)\nmodel: opus\n---\n\nReview.\nBe brief.\n'

test('the text is the role and the tools narrow, however the file was saved', async () => {
  const windows = `\ufeff${FILE.replaceAll('\n', '\r\n')}`
  for (const file of [FILE, windows, Buffer.from(windows, 'utf16le')])
    expect(await specOf(file, { role: 'In French.' })).toMatchObject({
      role: 'Review.\nBe brief.\n\nIn French.',
      tools: ['Read', 'Grep', 'Bash(git diff:*)'],
    })
})

test('what is left out is said at the start', async () => {
  const team = await open(FILE)
  const notices: string[] = []
  team.hooks.onEvent.tap('test', (event) => void (event.type === 'notice' && notices.push(event.text)))
  await team.run('Go')
  expect(notices.join()).toMatch(/ann runs without.*a\.md.*Bash\(git diff:\*\).*model: opus/)
})

test('a file can take away, and never grants', async () => {
  const spec = await specOf('---\ndisallowedTools: Write, Bash(rm:*)\npermissionMode: bypassPermissions\n---\nx')
  expect(spec.tools).toContain('Read')
  expect(spec.tools.filter((tool) => ['Write', 'Bash'].includes(tool))).toEqual([])
  expect(spec.mode).toBe('default')
  expect((await specOf('---\npermissionMode: plan\n---\nx')).planModeRequired).toBe(true)
  expect((await specOf('---\ntools: []\n---\nx')).tools).toEqual([])
})

test('a broken file is named', async () => {
  await expect(specOf('---\ntools: Read\nx')).rejects.toThrow(/a\.md.*closing/)
  await expect(specOf('---\ntools: { a: 1 }\n---\nx')).rejects.toThrow('must be names')
  await expect(specOf('x', { roleFile: 'b.md' })).rejects.toThrow(/ann.*b\.md.*no such file/)
})
