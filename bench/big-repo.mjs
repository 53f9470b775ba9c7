import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import { scratchProject } from './scratch.mjs'

const IGNORED = `node_modules/ dist/ build/ coverage/ .cache/ .env .env.* *.log *.tmp *.swp *.pyc __pycache__/ .DS_Store
  .idea/ .vscode/* !.vscode/settings.json *.tsbuildinfo /out /tmp **/generated/*.js *.orig .venv/ target/ *.class`

export function committed(project) {
  const git = (...args) => execFileSync('git', args, { cwd: project.dir, env: project.env, encoding: 'utf8' })
  git('init', '-qb', 'main')
  for (const setting of ['user.name bench', 'user.email bench@example.com', 'gc.auto 0'])
    git('config', ...setting.split(' '))
  git('add', '-A')
  git('commit', '-qm', 'Start')
  return project
}

/** 100,000 source files of 2 KB, 25 to a folder, with a usual .gitignore. One in 2,000 mentions `legacyCharge`. */
export function bigProject() {
  const project = scratchProject({ '.gitignore': IGNORED.split(/\s+/).join('\n') })
  const body = Array.from(
    { length: 36 },
    (_, n) => `export const value${n} = (input) => compute(input, ${n}) + 1\n`,
  ).join('')
  for (let n = 0; n < 100_000; n++) {
    const folder = join(project.dir, `packages/p${Math.floor(n / 1000)}/src/m${Math.floor(n / 25) % 40}`)
    if (n % 25 === 0) fs.mkdirSync(folder, { recursive: true })
    const name = `file${n}.${n % 500 === 7 ? 'proto' : n % 10 === 3 ? 'py' : 'ts'}`
    fs.writeFileSync(join(folder, name), `// ${n % 25}\n${body}${n % 2000 === 1 ? `legacyCharge(${n})\n` : ''}`)
  }
  return project
}

export async function msOf(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}
