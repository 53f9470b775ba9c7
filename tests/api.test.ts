import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { createProject, REPO } from './support/project.js'

const ENTRIES = { swarmup: 'index', 'swarmup/plugins': 'plugins', 'swarmup/testing': 'testing' }
const TYPES = join(REPO, 'dist/types')

// The bundler adds `$1` to a name that two modules use, and which of them gets it may change.
const parse = (file) =>
  ts.createSourceFile(
    file,
    readFileSync(join(TYPES, file), 'utf8').replace(/(?<=\w)\$\d+\b/g, ''),
    ts.ScriptTarget.Latest,
    true,
  )

const exportsOf = (entry) =>
  parse(`${entry}.d.ts`)
    .statements.filter(ts.isExportDeclaration)
    .flatMap(({ exportClause }) => exportClause.elements.map(({ name }) => name.text))
    .toSorted()

/** Every declaration that the build emits, in whichever chunk. */
function declarations() {
  const printer = ts.createPrinter({ removeComments: true })
  return readdirSync(TYPES)
    .filter((file) => file.endsWith('.d.ts'))
    .map(parse)
    .flatMap((source) =>
      source.statements
        .filter((node) => !ts.isImportDeclaration(node) && !ts.isExportDeclaration(node))
        .map((node) => ({
          name: (node.name ?? node.declarationList.declarations[0].name).text,
          text: printer
            .printNode(ts.EmitHint.Unspecified, node, source)
            .replace(/^( {4})+/gm, (indent) => indent.slice(indent.length / 2)),
        })),
    )
    .toSorted((a, b) => (`${a.name} ${a.text}` < `${b.name} ${b.text}` ? -1 : 1))
}

/** The names that each entry exports, then the declarations as emitted, without their comments. */
const exportsReport = () => [
  ...Object.entries(ENTRIES).map(([name, entry]) => `# ${name}\n\n${exportsOf(entry).join('\n')}\n`),
  `# Declarations\n\n${declarations()
    .map(({ text }) => text)
    .join('\n')}\n`,
]

async function verbsReport(project, words = []) {
  const { stdout } = await project.swarm(...words, '--help')
  const flags = (stdout.split('Options:')[1].match(/^ +(-\w, )?--[\w-]+/gm) ?? [])
    .map((flag) => flag.trim())
    .filter((flag) => !/help|version/.test(flag))
  const lines = [[stdout.split('\n')[0], ...new Set(flags)].join(' ')]
  for (const [, verb] of stdout.matchAll(new RegExp(`^  ${['swarm', ...words].join(' ')} (\\w+)`, 'gm')))
    if (verb !== 'completion') lines.push(...(await verbsReport(project, [...words, verb])))
  return lines
}

// Every line of api.txt is a promise. `npx vitest run api -u` writes it anew: check that the change only adds.
test('the public API is as api.txt reports it', async () => {
  const verbs = await verbsReport(await createProject())

  await expect([...exportsReport(), `# The command\n\n${verbs.join('\n')}\n`].join('\n')).toMatchFileSnapshot(
    join(REPO, 'api.txt'),
  )
})

/** `swarm logs [name] -f, --follow` gives `swarm logs`, `swarm logs -f` and `swarm logs --follow`. */
const usesOf = (lines) =>
  lines.flatMap((line) => {
    const [verb] = line.match(/^\w+( \w+)*/)
    return [verb, ...(line.match(/-[\w-]+/g) ?? []).map((flag) => `${verb} ${flag}`)]
  })

test('every name, verb and flag of the first release is still there', () => {
  const sectionsOf = (path) => readFileSync(join(REPO, path), 'utf8').split(/^# /m).slice(1)
  const released = sectionsOf('tests/fixtures/release-1/api.txt')
  const uses = (sections) => usesOf(sections.at(-1).match(/^swarm .*/gm))

  for (const [index, entry] of Object.values(ENTRIES).entries())
    expect(exportsOf(entry)).toEqual(expect.arrayContaining(released[index].match(/^\w+(?=:)/gm)))
  expect(uses(released)).toContain('swarm logs --follow')
  expect(uses(sectionsOf('api.txt'))).toEqual(expect.arrayContaining(uses(released)))
})

test('every type in a public signature has an exported name', () => {
  const exported = new Set(Object.values(ENTRIES).flatMap(exportsOf))
  const types = declarations().filter(({ text }) => /^(interface|type|declare class) /.test(text))

  expect(types.map(({ name }) => name)).toContain('TeamConfig')
  expect(types.map(({ name }) => name).filter((name) => !exported.has(name))).toEqual([])
})
