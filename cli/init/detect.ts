import { readdirSync } from 'node:fs'
import { basename } from 'node:path'
import { messageOf } from '../../core/index.js'
import { createTeam } from '../../index.js'
import { budget, sandbox } from '../../plugins/index.js'
import { carry, type Carried } from './carry/index.js'
import { checkersOf, type Checkers } from './checkers.js'
import { openProject, type Project } from './project.js'
import { withFileHosts } from './registries.js'
import { toolchainsOf } from './toolchains.js'

/** What a team needs to work with nobody to ask. */
export interface Overnight {
  setup?: string
  verify?: string
  registries: string[]
}

/** All that the template is filled with. */
export interface Findings {
  name: string
  model: string
  /** Whether the catalogue can turn the model's tokens into dollars. */
  isPriced: boolean
  allow: string[]
  deny: string[]
  checkers: Checkers
  carried: Carried
  /** Absent if anything is `missing`. */
  overnight?: Overnight
  /** What stands in the way of `overnight`, each with its fix. */
  missing: string[]
}

const DENY = ['Read(.env!(.example|.sample|.template))', 'Bash(git push:*)']
const PROBE_MS = 30_000

export async function detect(dir: string, env: NodeJS.ProcessEnv, model: string): Promise<Findings> {
  const here = openProject(dir, env, readdirSync(dir))
  const committed = (await here.ask('git', 'ls-tree', '-z', '--name-only', 'HEAD')).split('\0').filter(Boolean)
  const missing = [committed.length > 0 ? undefined : await gitProblem(here), await sandboxProblem(dir, model)].filter(
    (problem) => problem !== undefined,
  )
  const folder = basename(dir)
  const commands = toolchainsOf(here).flatMap(({ allow }) => allow)
  return {
    name: /[\p{L}\p{N}]/u.test(folder) ? folder : 'team',
    model,
    isPriced: await takesCostCap(dir, model),
    // Contained commands need no rule.
    allow:
      missing.length > 0
        ? [...new Set(commands.length > 0 ? commands : ['npm test'])].map((start) => `Bash(${start}:*)`)
        : [],
    deny: DENY,
    checkers: checkersOf(here),
    carried: await carry(dir, model),
    // A worktree holds only what is committed.
    overnight: missing.length > 0 ? undefined : await overnightOf(openProject(dir, env, committed)),
    missing,
  }
}

export async function overnightOf(project: Project): Promise<Overnight> {
  const toolchains = toolchainsOf(project)
  const chain = (commands: string[]): string | undefined => commands.join(' && ') || undefined
  return {
    setup: chain(toolchains.flatMap(({ setup }) => setup ?? [])),
    verify: chain(toolchains.flatMap(({ verify }) => verify)),
    registries: withFileHosts((await Promise.all(toolchains.map(({ registries }) => registries()))).flat()),
  }
}

async function gitProblem({ ask }: Project): Promise<string> {
  if (!(await ask('git', '--version'))) return 'Install git, and commit the project.'
  return (await ask('git', 'rev-parse', '--git-dir'))
    ? 'Commit the project.'
    : 'Run `git init`, and commit the project.'
}

/** Runs the sandbox's own check, as `swarm doctor` does. */
async function sandboxProblem(cwd: string, model: string): Promise<string | undefined> {
  try {
    const team = createTeam({ model, standardPlugins: false, plugins: [sandbox()] }, { cwd })
    // It resolves once every plugin has been applied.
    await team.commands.all()
    for (const { name, run } of team.checks.list())
      if (name === 'sandbox') await run(AbortSignal.timeout(PROBE_MS), () => {})
    return undefined
  } catch (error) {
    return messageOf(error).replace(/ Or take sandbox\(\).*/, '')
  }
}

/** The budget refuses a cap in dollars for a model that has no price, also in a dry run. */
const takesCostCap = (cwd: string, model: string): Promise<boolean> =>
  createTeam({ model, plugins: [budget({ maxCostUsd: 1 })] }, { cwd })
    .check('Read', { file_path: '.' })
    .then(
      () => true,
      () => false,
    )
