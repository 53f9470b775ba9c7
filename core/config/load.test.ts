import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { loadConfig } from './load.js'

test.each([
  ['.config/config.cjs', 'throw new Error("executed")'],
  ['package.json', '\ufeff{}'],
])("a project's own %s is not taken for cosmiconfig's settings", async (name, text) => {
  const cwd = mkdtempSync(join(tmpdir(), 'swarm-config-'))
  const spy = vi.spyOn(process, 'cwd').mockReturnValue(cwd)
  onTestFinished(() => {
    spy.mockRestore()
    rmSync(cwd, { recursive: true })
  })
  mkdirSync(join(cwd, '.config'))
  writeFileSync(join(cwd, name), text)
  writeFileSync(join(cwd, 'swarm.config.yaml'), 'name: found')

  expect((await loadConfig({ cwd, modules: {} })).config).toEqual({ name: 'found' })
  expect(process.cwd()).toBe(cwd)
})
