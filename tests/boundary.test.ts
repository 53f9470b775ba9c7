import fs from 'node:fs'
import { dirname, join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { REPO } from './support/project.js'

// Lint lets a plugin import another's index.ts, but can't see which names it takes from there.

const parse = (path, text = fs.readFileSync(join(REPO, path), 'utf8')) =>
  ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true)

const isSpecifier = ({ parent }) =>
  parent.moduleSpecifier ||
  parent.expression?.kind === ts.SyntaxKind.ImportKeyword ||
  ts.isImportTypeNode(parent.parent)

/** Each name that a file takes from another, as `FILE NAME`. The name is `*` if it may take any. */
function imported(source) {
  const found = []
  function visit(node) {
    const { parent } = node
    if (ts.isStringLiteral(node) && node.text.startsWith('.') && isSpecifier(node)) {
      const clause = parent.importClause?.namedBindings ?? parent.exportClause
      const names = clause?.elements?.map(({ propertyName, name }) => (propertyName ?? name).text) ?? ['*']
      found.push(...names.map((name) => `${join(dirname(source.fileName), node.text)} ${name}`))
    }
    ts.forEachChild(node, visit)
  }
  visit(source)
  return found
}

const published = new Set(imported(parse('plugins/index.ts')))

function unpublishedIn(source) {
  const own = `plugins/${source.fileName.split('/')[1]}/`
  return imported(source)
    .filter((each) => each.startsWith('plugins/') && !each.startsWith(own) && !published.has(each))
    .map((each) => `${source.fileName}: ${each}`)
}

test('a plugin takes from another only what swarmup/plugins publishes', () => {
  const files = fs
    .readdirSync(join(REPO, 'plugins'), { recursive: true })
    .filter((path) => /\/.*(?<!\.test)\.tsx?$/.test(path))

  expect(files).toContain('tasks/index.ts')
  expect(files.flatMap((path) => unpublishedIn(parse(`plugins/${path}`)))).toEqual([])
})

test.for([
  "import { taskList, hidden } from '../tasks/index.js'",
  "import { hidden as taskList } from '../tasks/index.js'",
  "import type { Hidden } from '../tasks/index.js'",
  "import * as tasks from '../tasks/index.js'",
  "export { hidden } from '../tasks/index.js'",
  "const { hidden } = await import('../tasks/index.js')",
  "type Hidden = import('../tasks/index.js').Hidden",
])('the check finds %s', (text) => {
  expect(unpublishedIn(parse('plugins/other/index.ts', text))).toHaveLength(1)
})
