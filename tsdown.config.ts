import { defineConfig } from 'tsdown'

const library = { index: 'index.ts', plugins: 'plugins/index.ts', testing: 'testing/index.ts' }

// What every start loads is bundled: resolving it file by file costs several times Node's own start.
// Everything else stays a dependency, and is imported on first use.
const bundled = [/^(yargs|zod|tapable|fastest-levenshtein)(\/|$)/]

export default defineConfig([
  {
    entry: { ...library, swarm: 'cli/main.ts' },
    platform: 'node',
    fixedExtension: false,
    dts: false,
    deps: { alwaysBundle: bundled, onlyBundle: false },
    logLevel: 'warn',
  },
  { entry: library, outDir: 'dist/types', fixedExtension: false, dts: { emitDtsOnly: true }, logLevel: 'warn' },
])
