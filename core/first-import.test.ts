import { readdirSync } from 'node:fs'
import { expect, test, vi } from 'vitest'

const files = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' }).filter(
  (file) => file.endsWith('.ts') && !/\.(test|d)\.ts$/.test(file),
)

// In a circle of imports, a module may read another's constant before it is set. That depends on which is loaded first.
test('each file of core can be imported first', { timeout: 120_000 }, async () => {
  const failures: string[] = []
  for (const file of files) {
    vi.resetModules()
    await import(`${import.meta.dirname}/${file}`).catch((error: unknown) => failures.push(`${file}: ${String(error)}`))
  }
  expect(files).toContain('shapes/spec.ts')
  expect(failures).toEqual([])
})
