import { manifestOf, type Project } from './project.js'
import { cargoRegistries, goRegistries, nodeRegistries, pipRegistries, uvRegistries } from './registries.js'

/** How one language's part of a project is installed and checked. */
export interface Toolchain {
  /** Makes a new worktree ready. */
  setup?: string
  /** Must all pass before work lands. */
  verify: string[]
  /** The starts of its build, lint and test commands, as they are typed in the user's own checkout. */
  allow: string[]
  /** The hosts that it installs from. */
  registries(): Promise<string[]>
}

export function toolchainsOf(project: Project): Toolchain[] {
  const found = [node, python, cargo, go].flatMap((detect) => detect(project) ?? [])
  const targets = make(project)
  // A Makefile beside another toolchain mostly wraps it, and the tests would run twice.
  const isVerified = found.some(({ verify }) => verify.length > 0)
  return targets ? [...found, isVerified ? { ...targets, verify: [] } : targets] : found
}

const LOCKS = Object.entries({
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
})
const SCRIPTS = ['build', 'typecheck', 'type-check', 'lint', 'test']
/** The stub of `npm init`, and scripts that never end. */
const CANNOT_PASS = /no test specified|--watch(All)?(\s|$)/

function node(project: Project): Toolchain | undefined {
  if (!project.has('package.json')) return undefined
  const { scripts, packageManager } = manifestOf(project)
  const locked = LOCKS.filter(([, locks]) => locks.some(project.has)).map(([name]) => name)
  const manager = /^(npm|pnpm|yarn|bun)@/.exec(packageManager)?.[1] ?? locked[0] ?? 'npm'
  const isNewYarn = /^yarn@(?!1\.)/.test(packageManager) || /^__metadata:/m.test(project.read('yarn.lock'))
  const frozen = manager === 'yarn' && isNewYarn ? '--immutable' : '--frozen-lockfile'
  const isLocked = locked.includes(manager)
  // `bun test` is Bun's own runner, and not the script.
  const run = (name: string): string =>
    name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`
  const checks = Object.keys(scripts).filter((name) => /^(build|type-?check|lint|check|test)(:[\w:-]+)?$/.test(name))
  return {
    setup:
      manager === 'npm'
        ? `npm ${isLocked ? 'ci' : 'install --no-package-lock'}`
        : `${manager} install${isLocked ? ` ${frozen}` : ''}`,
    verify: SCRIPTS.filter((name) => scripts[name] && !CANNOT_PASS.test(scripts[name])).map(run),
    allow: [run('test'), ...checks.filter((name) => !/publish|deploy|release/.test(name)).map(run)],
    registries: () => nodeRegistries(project, manager),
  }
}

const REQUIREMENTS = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt']

function python(project: Project): Toolchain | undefined {
  const { has, read } = project
  if (!['pyproject.toml', 'setup.py', ...REQUIREMENTS].some(has)) return undefined
  const pyproject = read('pyproject.toml')
  // With no test to run, pytest fails.
  const hasTests = ['tests', 'test', 'pytest.ini', 'conftest.py'].some(has) || pyproject.includes('[tool.pytest')
  const extras = /^\[project\.optional-dependencies\]([^]*?)(?=^\[|(?![^]))/m.exec(pyproject)?.[1] ?? ''
  const extra = /^(tests?|testing|dev)\s*=/m.exec(extras)?.[1]
  const linters = pyproject.includes('[tool.ruff') || has('ruff.toml') ? ['ruff check'] : []
  if (has('uv.lock')) {
    const pytest = `uv run ${read('uv.lock').includes('name = "pytest"') ? '' : '--with pytest '}pytest`
    return {
      setup: `uv sync --frozen${extra ? ` --extra ${extra}` : ''}`,
      verify: hasTests ? [pytest] : [],
      allow: ['pytest', ...linters].flatMap((command) => [command, `uv run ${command}`]),
      registries: () => uvRegistries(project),
    }
  }
  const isPackage = has('setup.py') || /^\[(project|build-system)\]/m.test(pyproject)
  const wanted = [
    ...REQUIREMENTS.filter(has).map((file) => `-r ${file}`),
    ...(isPackage ? [extra ? `-e ".[${extra}]"` : '-e .'] : []),
    'pytest',
  ]
  return {
    setup: `python3 -m venv .venv && echo "*" > .venv/.gitignore && .venv/bin/pip install ${wanted.join(' ')}`,
    verify: hasTests ? ['.venv/bin/python -m pytest'] : [],
    allow: ['pytest', ...linters],
    registries: () => pipRegistries(project),
  }
}

function cargo(project: Project): Toolchain | undefined {
  if (!project.has('Cargo.toml')) return undefined
  return {
    setup: `cargo fetch${project.has('Cargo.lock') ? ' --locked' : ''}`,
    verify: [`cargo test${/^\[workspace\]/m.test(project.read('Cargo.toml')) ? ' --workspace' : ''}`],
    allow: ['cargo test', 'cargo build', 'cargo check', 'cargo clippy'],
    registries: () => cargoRegistries(project),
  }
}

function go(project: Project): Toolchain | undefined {
  if (!project.has('go.mod')) return undefined
  return {
    setup: 'go mod download',
    verify: ['go build ./...', 'go test ./...'],
    allow: ['go test', 'go build', 'go vet'],
    registries: () => goRegistries(project),
  }
}

function make({ has, read }: Project): Toolchain | undefined {
  const file = ['GNUmakefile', 'makefile', 'Makefile'].find(has)
  if (!file) return undefined
  const text = read(file)
  const targets = ['build', 'lint', 'test', 'check'].filter((name) =>
    new RegExp(`^${name}\\s*:(?!:?=)`, 'm').test(text),
  )
  const allow = targets.map((name) => `make ${name}`)
  const verify = allow.filter((command) => command !== 'make check' || !targets.includes('test'))
  return { verify: verify.length > 0 ? verify : ['make'], allow, registries: async () => [] }
}
