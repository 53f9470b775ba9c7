import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { expect, test } from 'vitest'

/** From the ground up. `.` is the small helpers at the top of core. A folder imports only itself and lower floors. */
const FLOORS = [
  ['.'],
  ['shapes'],
  ['store', 'channel', 'config'],
  ['plugin'],
  ['runtime', 'approvals', 'mail'],
  ['team'],
]
const ENTRIES = ['index.ts', 'internal.ts']

/** Each file's relative imports, as paths from core. */
type Graph = Map<string, string[]>

const files = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' }).filter(
  (file) => file.endsWith('.ts') && !/\.(test|d)\.ts$/.test(file),
)

/** Static and dynamic imports and re-exports, of types too. */
const importsOf = (file: string, text: string): string[] =>
  [...text.matchAll(/\b(?:from|import)\s*\(?\s*'(\.[^']*)\.js'/g)].map(([, path]) =>
    posix.join(dirname(file), `${path}.ts`),
  )

const core: Graph = new Map(
  files.map((file) => [file, importsOf(file, readFileSync(join(import.meta.dirname, file), 'utf8'))]),
)

const folderOf = (file: string): string => (file.includes('/') ? file.split('/')[0]! : '.')
const floorOf = (file: string): number =>
  ENTRIES.includes(file) ? FLOORS.length : FLOORS.findIndex((folders) => folders.includes(folderOf(file)))

function mayImport(from: string, to: string): boolean {
  if (floorOf(from) < 0 || floorOf(to) < 0) return false
  return floorOf(to) < floorOf(from) || (floorOf(to) === floorOf(from) && folderOf(to) === folderOf(from))
}

const wrongImports = (graph: Graph): string[] =>
  [...graph].flatMap(([from, imports]) =>
    imports.filter((to) => !mayImport(from, to)).map((to) => `${from} imports ${to}`),
  )

test("core's folders import one way, and nothing outside core", () => {
  expect(core.get('team/create.ts')).toContain('team/host.ts')
  expect(wrongImports(core)).toEqual([])
})

test.each([
  ['store/a.ts', "import type { Host } from '../team/host.js'"],
  ['mail/a.ts', "export { Queue } from '../approvals/queue.js'"],
  ['team/a.ts', "await import('../../system/run.js')"],
  ['team/a.ts', "import '../index.js'"],
  ['errors.ts', "import { createTeam } from '../index.js'"],
  ['unlisted/a.ts', "import { SwarmError } from '../errors.js'"],
])('the check refuses, in %s, %s', (file, text) => {
  expect(wrongImports(new Map([[file, importsOf(file, text)]]))).toHaveLength(1)
})
