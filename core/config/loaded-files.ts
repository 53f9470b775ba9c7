import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { createRequire, isBuiltin } from 'node:module'
import { basename, dirname, join, resolve } from 'node:path'

const IMPORT = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\s]+)['"]/g
const PACKAGE_NAME = /^(?:@[^/]+\/)?[^/]+/
const INSTALLED_PACKAGE = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/
const SCRIPT = /(?<!\.d)\.[cm]?[jt]sx?$/
/** In the order that they are tried. */
const ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts', '.json']
// Listed files are hashed at every start, so the folder of a large library stands for its files.
const MOST_FILES = 100
const MOST_BYTES = 256 * 1024

export const readText = (path: string): string => new TextDecoder().decode(readFileSync(path))

/** The file that `name` means in the file `from`. */
type Resolver = (name: string, from: string) => string | undefined

/**
 * What `scripts` load, and where a new file would be loaded instead. A package is its folder, with a slash at the end.
 * Node loads plain ES modules itself, and keeps no list of them, so imports are read from the text.
 */
export function loadedFiles(scripts: string[], resolver: Resolver): string[] {
  const found = new Set<string>()
  const scanned = new Set<string>()
  const [first = ''] = scripts

  function addFile(file: string): void {
    const installed = INSTALLED_PACKAGE.exec(file)?.[0]
    if (installed) addPackage(installed)
    found.add(file)
    if (scanned.has(file) || (installed && file !== first)) return
    scanned.add(file)
    for (const name of importsOf(file)) {
      if (isPackage(name)) addDependency(name, file)
      const next = isBuiltin(name) ? undefined : resolver(name, file)
      if (!next) continue
      addFile(next)
      if (name.startsWith('.')) for (const path of shadowsOf(resolve(dirname(file), name), next)) found.add(path)
    }
  }

  function addDependency(specifier: string, from: string, listsFiles = true): void {
    const places = placesOf(specifier, from)
    const folder = places.at(-1)
    if (!folder) return
    const real = realpathSync(folder)
    // A project that is linked into its own node_modules is not all config.
    if (first.startsWith(`${real}/`) && !INSTALLED_PACKAGE.test(real)) return
    // Our own version stands for our files, and for those of our many dependencies.
    addPackage(real, listsFiles && basename(folder) !== 'swarmup')
    for (const place of places) found.add(`${place}/`)
  }

  function addPackage(folder: string, listsFiles = true): void {
    if (listsFiles ? scanned.has(folder) : found.has(`${folder}/`)) return
    if (listsFiles) scanned.add(folder)
    const manifest = join(folder, 'package.json')
    found.add(`${folder}/`)
    if (listsFiles || basename(folder) === 'swarmup') found.add(manifest)
    for (const name of dependenciesIn(manifest)) addDependency(name, manifest, listsFiles)
    for (const file of listsFiles ? filesIfFew(folder) : []) {
      found.add(file)
      for (const name of importsOf(file).filter(isPackage)) addDependency(name, file)
    }
  }

  for (const script of scripts) {
    // Which of a package's files are new to this process depends on the verb, and the list must not.
    const installed = script !== first && INSTALLED_PACKAGE.exec(script)?.[0]
    if (installed) addPackage(installed)
    else addFile(script)
  }
  addDependency('swarmup', first)
  return [...found]
}

const isPackage = (name: string): boolean => /^[@\w][^:]*$/.test(name) && !isBuiltin(name)

const importsOf = (file: string): string[] =>
  SCRIPT.test(file) && existsSync(file) ? [...readText(file).matchAll(IMPORT)].map(([, name = '']) => name) : []

/** Where Node looks for a package, up to the place that has it. None if it is not installed. */
function placesOf(specifier: string, from: string): string[] {
  const name = PACKAGE_NAME.exec(specifier)?.[0] ?? specifier
  const places = (createRequire(from).resolve.paths(name) ?? []).map((folder) => join(folder, name))
  return places.slice(0, places.findIndex((place) => existsSync(place)) + 1)
}

/** The files that an import of `written` would prefer to `file`. */
function shadowsOf(written: string, file: string): string[] {
  if (written === file) return []
  const stems =
    basename(file).startsWith('index.') && dirname(file) === written ? [written, `${written}/index`] : [written]
  const tried = stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending))
  // `./rules.js` may mean rules.ts.
  return tried.includes(file) ? tried.slice(0, tried.indexOf(file)) : existsSync(written) ? [] : [written]
}

function dependenciesIn(manifest: string): string[] {
  try {
    const { dependencies, optionalDependencies, peerDependencies } = JSON.parse(readText(manifest))
    return Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })
  } catch {
    // A package needs no manifest.
    return []
  }
}

function filesIfFew(top: string): string[] {
  const files: string[] = []
  const folders = [top]
  let bytes = 0
  try {
    for (const folder of folders)
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name)
        if (entry.name === 'node_modules' || entry.name.startsWith('.')) continue
        if (entry.isDirectory()) folders.push(path)
        if (!entry.isFile() || /\.(map|md|d\.[cm]?ts)$/.test(path)) continue
        bytes += statSync(path).size
        if (files.push(path) > MOST_FILES || bytes > MOST_BYTES) return []
      }
  } catch {
    // What can't be listed is still covered by its folder.
  }
  return files.toSorted()
}
