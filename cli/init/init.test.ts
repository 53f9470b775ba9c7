import { format } from 'prettier'
import { expect, test } from 'vitest'
import { nothingCarried } from './carry/index.js'
import { checkersOf } from './checkers.js'
import { overnightOf } from './detect.js'
import type { Project } from './project.js'
import { template } from './template.js'

/** `answers` holds what each command prints. */
const project = (files: Record<string, string>, answers: Record<string, string> = {}): Project => ({
  env: {},
  has: (name) => name in files,
  read: (path) => files[path] ?? '',
  ask: async (...words) => answers[words.join(' ')] ?? '',
})
const scripts = (given: object = { test: 'vitest', build: 'tsc' }): Record<string, string> => ({
  'package.json': JSON.stringify({ scripts: given }),
})

test.for<[Record<string, string>, string | undefined, string | undefined]>([
  [{ ...scripts(), 'package-lock.json': '' }, 'npm ci', 'npm run build && npm test'],
  [scripts({ test: 'echo "Error: no test specified" && exit 1' }), 'npm install --no-package-lock', undefined],
  [{ 'package.json': '{ broken' }, 'npm install --no-package-lock', undefined],
  [{ ...scripts(), 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm run build && pnpm test'],
  [{ ...scripts({ test: 'jest --watch' }), 'yarn.lock': '' }, 'yarn install --frozen-lockfile', undefined],
  [{ ...scripts(), 'yarn.lock': '__metadata:\r\n' }, 'yarn install --immutable', 'yarn run build && yarn test'],
  [{ ...scripts(), 'bun.lock': '' }, 'bun install --frozen-lockfile', 'bun run build && bun run test'],
  [{ 'pyproject.toml': '', 'uv.lock': 'name = "pytest"', tests: '' }, 'uv sync --frozen', 'uv run pytest'],
  [
    { 'pyproject.toml': '[project]\r\n[project.optional-dependencies]\r\ntest = []\r\n', tests: '' },
    expect.stringContaining('.venv/bin/pip install -e ".[test]" pytest'),
    '.venv/bin/python -m pytest',
  ],
  [{ 'Cargo.toml': '', 'Cargo.lock': '', Makefile: 'test:\n' }, 'cargo fetch --locked', 'cargo test'],
  [{ 'go.mod': '' }, 'go mod download', 'go build ./... && go test ./...'],
  [{ Makefile: 'lint := x\ncheck: all\n' }, undefined, 'make check'],
  [{}, undefined, undefined],
])('setup and verify of %j', async ([files, setup, verify]) => {
  expect(await overnightOf(project(files))).toMatchObject({ setup, verify })
})

test.for<[Record<string, string>, Record<string, string>, string[]]>([
  [
    { ...scripts(), 'pnpm-lock.yaml': '' },
    { 'pnpm config get registry': 'https://me:secret@npm.example.com:8443/secret/' },
    ['npm.example.com:8443'],
  ],
  [{ 'requirements.txt': '# --index-url https://old.example.com' }, {}, ['pypi.org', 'files.pythonhosted.org']],
  [
    { 'requirements.txt': '' },
    { 'python3 -m pip config list': "global.index-url='https://me:secret@pip.example.com/simple'" },
    ['pip.example.com'],
  ],
  [
    { 'Cargo.toml': '', '.cargo/config.toml': 'replace-with = "m"\nregistry = "sparse+https://crates.example.com/"' },
    {},
    ['crates.example.com'],
  ],
  [
    { 'go.mod': '' },
    { 'go env GOPROXY': 'https://a.example.com|https://b.example.com,direct' },
    ['a.example.com', 'b.example.com'],
  ],
])('registries of %j, given %j', async ([files, answers, hosts]) => {
  expect((await overnightOf(project(files, answers))).registries).toEqual(hosts)
})

test.for([{}, { semi: false, useTabs: true, printWidth: 60 }])(
  'Prettier with %j leaves the file alone',
  async (style) => {
    const checkers = checkersOf(project({ '.prettierrc': JSON.stringify(style) }))
    const facts = {
      name: "it's",
      model: 'a/b',
      isPriced: true,
      allow: [],
      deny: [],
      missing: [],
      checkers,
      carried: nothingCarried(),
    }
    for (const text of [template(facts), template({ ...facts, overnight: { registries: ['example.com'] } })])
      expect(await format(text, { ...style, parser: 'typescript' })).toBe(text)
  },
)
