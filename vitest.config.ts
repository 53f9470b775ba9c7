import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

export default defineConfig({
  resolve: {
    alias: {
      'swarmup/plugins': here('plugins/index.ts'),
      'swarmup/testing': here('testing/index.ts'),
      swarmup: here('index.ts'),
    },
  },
  test: {
    include: ['{core,system,lib,plugins,cli,testing,tests,docs,examples}/**/*.test.ts'],
    // Each worker loads the source once. No test replaces a module.
    isolate: false,
    exclude: ['**/node_modules/**'],
    // A limit for hangs. No test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
})
