import { availableParallelism } from 'node:os'
import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

const END_TO_END = ['tests/*.test.ts', '{lib,plugins}/**/*.e2e.test.ts']
const ALL = '{core,system,lib,plugins,cli,testing,tests,docs,examples}/**/*.test.ts'

export default defineConfig({
  resolve: {
    alias: {
      'swarmup/plugins': here('plugins/index.ts'),
      'swarmup/testing': here('testing/index.ts'),
      swarmup: here('index.ts'),
    },
  },
  test: {
    projects: [
      { extends: true, test: { name: 'unit', include: [ALL], exclude: END_TO_END } },
      { extends: true, test: { name: 'e2e', include: END_TO_END } },
    ],
    // A worker often waits for the programs that it started.
    maxWorkers: availableParallelism() + 1,
    // Each worker loads the source once. No test replaces a module.
    isolate: false,
    exclude: ['**/node_modules/**'],
    // A limit for hangs. No test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
})
