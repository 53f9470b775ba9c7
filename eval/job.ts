import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export type Files = Record<string, string>

export interface Job {
  name: string
  /** All that the model is told. The check asks for nothing that this or the files leave unsaid. */
  goal: string
  files: Files
  /** The files that a right answer replaces or adds. */
  solution: Files
  /** The names by which the check calls the project's modules. */
  modules: Record<string, string>
  /** Expressions, each with the JSON value that it must give. `thrown(fn)` gives the name of the error that `fn` throws. */
  check: [expression: string, expected: unknown][]
}

export const PACKAGE = `${JSON.stringify({ private: true, type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`

export const testFile = (imports: string, body: string): string =>
  `import assert from 'node:assert/strict'\nimport { test } from 'node:test'\n${imports}\n\n${body}\n`

export function writeFiles(dir: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), text)
  }
}
