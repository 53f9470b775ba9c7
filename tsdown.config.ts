import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createJiti } from 'jiti'
import { defineConfig, type Rolldown, type UserConfig } from 'tsdown'

const library = { index: 'index.ts', plugins: 'plugins/index.ts', testing: 'testing/index.ts' }
const shared: UserConfig = {
  platform: 'node',
  fixedExtension: false,
  logLevel: 'error',
  checks: { pluginTimings: false },
}

// Whatever is not among the `dependencies` is bundled. That starts sooner and installs less.
// OpenTelemetry's SDK is not: bundled, its modules start in the wrong order.
// zod is both: users' tools need it, and every start loads it.
const bundled = [/^zod(\/|$)/]

/** Help text is ASCII, and loading the Unicode tables that yargs would measure it with takes 26 ms at every start. */
const plainHelp: Rolldown.Plugin = {
  name: 'plain-help',
  resolveId: (id, importer = '') =>
    id === 'string-width' && /\/(yargs|cliui|wrap-ansi)\//.test(importer) ? '\0length' : null,
  load: (id) => (id === '\0length' ? 'export default (text) => text.length' : null),
}

/** Ships the table of prices as data, without the package that it is made from. */
const priceTable: Rolldown.Plugin = {
  name: 'price-table',
  async load(id) {
    if (!id.endsWith('/plugins/catalogue/table.ts')) return null
    const table = await createJiti(import.meta.url, { fsCache: false }).import(id, { default: true })
    // An import for no effect: nothing of it is bundled, but its licence is shipped.
    return `import '@pydantic/genai-prices'\nexport default ${JSON.stringify(table)}`
  },
  transform: (_, id) => (id.includes('/@pydantic/genai-prices/') ? { code: '', moduleSideEffects: false } : null),
}

/** Packages that ship no licence file, and the package from the same repository whose file holds for them. */
const LICENCE_FROM: Record<string, string> = { '@ai-sdk/provider-utils': '@ai-sdk/provider' }

type Manifest = Record<'name' | 'version' | 'license', string>

function noticeOf(dir: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')) as Manifest
  const sibling = LICENCE_FROM[name]
  const source = sibling ? join('node_modules', sibling) : dir
  const files = readdirSync(source).filter((file) => /^(licen[cs]e|notice)/i.test(file))
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file. Add it to LICENCE_FROM.`)
  const texts = files.map((file) => readFileSync(join(source, file), 'utf8').trim())
  return [`# ${name}@${version}`, `Licence: ${license}`, ...texts].join('\n\n')
}

/** Ships the version and licence of each package that is bundled. */
const licences: Rolldown.Plugin = {
  name: 'licences',
  generateBundle() {
    const dirs = new Set(
      [...this.getModuleIds()].flatMap((id) => /^\/.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []),
    )
    const notices = new Set([...dirs].filter(existsSync).map(noticeOf))
    this.emitFile({
      type: 'asset',
      fileName: 'THIRD-PARTY-LICENSES.txt',
      source: `${[...notices].toSorted().join('\n\n')}\n`,
    })
  },
}

const PAGE = 'plugins/approval-web/page'

/** Joins the page's style sheets into one. page.css goes first, so that a component's own sheet overrides it. */
const styles: Rolldown.Plugin = {
  name: 'styles',
  generateBundle() {
    const sheets = readdirSync(PAGE).filter((name) => name.endsWith('.css'))
    const source = [...new Set(['page.css', ...sheets.toSorted()])].map((name) =>
      readFileSync(join(PAGE, name), 'utf8'),
    )
    this.emitFile({ type: 'asset', fileName: 'page.css', source: source.join('\n') })
  },
}

const code: UserConfig = {
  ...shared,
  entry: {
    ...library,
    swarm: 'cli/main.ts',
    worker: 'cli/worker.ts',
    'sandbox-relay': 'plugins/sandbox/relay-main.ts',
  },
  dts: false,
  deps: { alwaysBundle: bundled, neverBundle: ['ws', 'typescript'], onlyBundle: false },
  copy: ['plugins/agent-acp/gemini-policy.toml'],
  define: { 'process.env.NODE_ENV': '"production"' },
  // So that a verb which imports from an index loads only the modules that it uses.
  treeshake: { moduleSideEffects: (id) => id.includes('/node_modules/') || !id.endsWith('.ts') },
  // Less to parse at each start. Names and line breaks stay, for stack traces.
  outputOptions: { comments: false },
  plugins: [plainHelp, priceTable, licences],
}
const page: UserConfig = {
  ...shared,
  platform: 'browser',
  entry: { page: `${PAGE}/main.tsx` },
  tsconfig: `${PAGE}/tsconfig.json`,
  outDir: 'dist/web',
  dts: false,
  minify: true,
  // A browser resolves no package, so even the `dependencies` go in.
  deps: { alwaysBundle: [/./], onlyBundle: false },
  plugins: [styles, licences],
}
const types: UserConfig = { ...shared, entry: library, outDir: 'dist/types', dts: { emitDtsOnly: true } }

export default defineConfig(process.env.SWARM_BUILD === 'code' ? [code, page] : [code, page, types])
