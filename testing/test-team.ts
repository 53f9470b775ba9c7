import { resolve } from 'node:path'
import {
  createTeam,
  type Answer,
  type FileSystem,
  type PermissionRequest,
  type SwarmEvent,
  type Team,
  type TeamConfig,
  type TeamOptions,
} from '../index.js'
import { scriptedModel, type Script, type ScriptedModel } from './scripted-model.js'
import { scriptedSystem, type ScriptedCommands } from './scripted-system.js'

const ROOT = '/project'

/** `true` and `false` approve and reject. Nothing leaves the request pending. */
export type ApproverAnswer = boolean | (Omit<Answer, 'by'> & { by?: string }) | undefined | void

export interface TestTeamOptions extends TeamConfig, Pick<TeamOptions, 'policy'> {
  /** The project's files, by path relative to its root, `/project`. */
  files?: Record<string, string>
  /** Each member's part, under its name. The lead's is `lead`. */
  scripts?: Record<string, Script>
  /** What commands print. Any other fails with exit code 127. */
  commands?: ScriptedCommands
  /** What `WebFetch` finds, by URL. Any other is a 404. */
  pages?: Record<string, string>
  env?: Record<string, string>
  /** Plays the person. Without one, whatever would be asked is refused, as in an unattended run. */
  approver?: (request: PermissionRequest) => ApproverAnswer | Promise<ApproverAnswer>
}

export interface TestTeam extends Team {
  fs: FileSystem
  model: ScriptedModel
  events: SwarmEvent[]
  /** The commands that ran. */
  ran: string[]
  /** A file's text, or `undefined` if there is none. */
  read(path: string): string | undefined
  /** The next host of the same team, on the same files, with these options changed. */
  restart(changes?: TestTeamOptions): Promise<TestTeam>
}

/** A whole team in memory, with the standard plugins. Only models, commands, pages and the person are scripted. */
export async function testTeam(options: TestTeamOptions = {}): Promise<TestTeam> {
  const { memfs } = await import('memfs')
  const { fs, vol } = memfs()
  vol.mkdirSync(ROOT)
  vol.fromJSON(options.files ?? {}, ROOT)
  return onFileSystem(fs as unknown as FileSystem, options)
}

function onFileSystem(fs: FileSystem, options: TestTeamOptions): TestTeam {
  const { files: _, scripts, commands = {}, pages = {}, env = {}, approver, policy, ...config } = options
  const model = scriptedModel(scripts)
  const events: SwarmEvent[] = []
  const ran: string[] = []
  const system = scriptedSystem({ fs, env, commands, pages, ran })
  const team = createTeam({ name: 'test', model, ...config }, { ...system, cwd: ROOT, home: '/swarm', policy })
  team.hooks.onEvent.tap('test', (event) => void events.push(event))
  team.approvals.watch(async (request) => {
    if (request.status !== 'pending' || request.forLead) return
    try {
      const given = await approver?.(request)
      if (given === undefined) return
      await team.approvals.answer(request.id, {
        by: 'approver',
        ...(typeof given === 'boolean' ? { approved: given } : given),
      })
    } catch (error) {
      // Nobody else will answer, so the test would hang and never show why.
      if (team.approvals.pending().some(({ id }) => id === request.id))
        team.end('failed', `The approver failed. ${String(error)}`)
    }
  })
  return {
    ...team,
    fs,
    model,
    events,
    ran,
    run: (goal, given) => team.run(goal, { ...given, approvals: given?.approvals ?? (approver ? 'wait' : 'deny') }),
    read: (path) => (fs.existsSync(resolve(ROOT, path)) ? fs.readFileSync(resolve(ROOT, path), 'utf8') : undefined),
    restart: async (changes) => onFileSystem(fs, { ...options, scripts: {}, ...changes }),
  }
}
