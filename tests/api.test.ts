import { join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { createProject, REPO } from './support/project.js'

const ENTRIES = { swarmup: 'index', 'swarmup/plugins': 'plugins', 'swarmup/testing': 'testing' }
const DEPTH = 3

/** Each export with its keys, arguments and literal values. */
function exportsReport() {
  const files = Object.values(ENTRIES).map((name) => join(REPO, `dist/types/${name}.d.ts`))
  const program = ts.createProgram(files, {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
  })
  const checker = program.getTypeChecker()
  const real = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
  const typeOf = (symbol) =>
    symbol.flags & ts.SymbolFlags.Value ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol)
  const modules = files.map((file) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))),
  )
  const names = new Map(
    modules
      .flat()
      .flatMap((symbol) => (real(symbol).flags & ts.SymbolFlags.Value ? [] : [[typeOf(real(symbol)), symbol.name]])),
  )
  const sorted = (texts) => [...new Set(texts)].toSorted()

  function shape(type, depth) {
    if (depth > 0 && names.has(type)) return names.get(type)
    if (depth > DEPTH + 2) return '…'
    if (type.isUnion())
      return sorted(type.types.map((part) => shape(part, depth)))
        .join(' | ')
        .replace('false | true', 'boolean')
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return checker.typeToString(type)
    if (checker.isTupleType(type))
      return `[${checker
        .getTypeArguments(type)
        .map((part) => shape(part, depth))
        .join(', ')}]`
    const home = type.symbol?.declarations?.[0].getSourceFile().fileName ?? ''
    const isForeign = !type.symbol?.name.startsWith('__') && home.includes('/node_modules/')
    if (isForeign) {
      const isBox = ['Array', 'ReadonlyArray', 'Promise', 'Iterable'].includes(type.symbol.name)
      return isBox ? `${type.symbol.name}<${shape(checker.getTypeArguments(type)[0], depth + 1)}>` : type.symbol.name
    }
    if (depth > DEPTH) return '…'
    const inner = (symbol) => shape(checker.getNonNullableType(checker.getTypeOfSymbol(symbol)), depth + 1)
    const calls = type.getCallSignatures().map(({ parameters }, index, all) => {
      const optional = (each) =>
        each.valueDeclaration && checker.isOptionalParameter(each.valueDeclaration) ? '?' : ''
      return `(${parameters.map((each) => inner(each) + optional(each)).join(', ')}) => ${shape(all[index].getReturnType(), depth + 1)}`
    })
    if (calls.length > 0) return calls.join(' & ')
    const keys = sorted(
      type
        .getProperties()
        .filter(({ name }) => /^(?!__)\w+$/.test(name))
        .map((key) => `${key.name}${key.flags & ts.SymbolFlags.Optional ? '?' : ''}: ${inner(key)}`),
    )
    return depth === 0 ? `{\n${keys.map((key) => `  ${key}\n`).join('')}}` : `{ ${keys.join('; ')} }`
  }

  const describe = (symbol) =>
    `${symbol.name}: ${real(symbol).flags & ts.SymbolFlags.Class ? 'class' : shape(typeOf(real(symbol)), 0)}`
  return Object.keys(ENTRIES).map((name, index) => `# ${name}\n\n${sorted(modules[index].map(describe)).join('\n')}\n`)
}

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
