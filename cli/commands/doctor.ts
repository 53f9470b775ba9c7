import { accessSync, constants, existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { execa } from 'execa'
import { messageOf, printable, type Team } from '../../core/index.js'
import { ruleWarnings } from '../../lib/services/rule-warnings.js'
import { codeOf, defaultHome } from '../../core/internal.js'
import { print } from '../exit.js'
import { reserveStdout } from '../json-events.js'
import { loadTeam } from '../load-team.js'
import { clashesOf } from '../plugin-command.js'

interface Finding {
  check: string
  /** A `note` is a warning, or something missing that this config can do without. */
  status: 'ok' | 'note' | 'problem'
  text: string
}

const CHECK_MS = 60_000

// A plugin that can't work without its program says so itself, under "members".
const PROGRAMS = [
  { name: 'bash', flag: '--version', use: 'The Bash tool needs it.', missing: 'problem' },
  { name: 'git', flag: '--version', use: 'Worktrees need it.', missing: 'note' },
  { name: 'tmux', flag: '-V', use: 'Panes need it.', missing: 'note' },
] as const

export async function doctor({ config, json }: { config?: string; json?: boolean }): Promise<number> {
  if (json) reserveStdout()
  const findings: Finding[] = []
  let isStopped = false
  async function examine(
    check: string,
    look: () => string | Promise<string>,
    failure: Finding['status'] = 'problem',
  ): Promise<void> {
    try {
      findings.push({ check, status: 'ok', text: await look() })
    } catch (error) {
      const isPolicy = codeOf(error) === 'POLICY'
      isStopped ||= isPolicy
      findings.push({ check: isPolicy ? 'policy' : check, status: failure, text: messageOf(error) })
    }
  }

  let team: Team | undefined
  await examine('config', async () => (team = await loadTeam({ file: config })).options.configFiles[0] ?? '')
  const diagnose = team?.diagnose
  if (diagnose)
    await examine('members', async () =>
      (await diagnose()).map(({ name, model, agent, backend }) => `${name}: ${model ?? agent}, ${backend}`).join('\n'),
    )
  // A plugin that failed to apply is reported under "members".
  for (const text of team ? await clashesOf(team).catch(() => []) : [])
    findings.push({ check: 'verbs', status: 'note', text })
  for (const text of team?.use(ruleWarnings)?.() ?? []) findings.push({ check: 'rules', status: 'note', text })
  for (const { name, run } of team?.checks.list() ?? []) {
    const notes: Finding[] = []
    const warn = (text: string): void => void notes.push({ check: name, status: 'note', text })
    await examine(name, () => run(AbortSignal.timeout(CHECK_MS), warn))
    findings.push(...notes)
  }
  await examine('state', () => writable(defaultHome(process.env)))
  for (const program of PROGRAMS) await examine(program.name, () => versionOf(program), program.missing)

  print(json ? JSON.stringify(findings) : findings.map(describe).join('\n'))
  if (isStopped) return 2
  return findings.some(({ status }) => status === 'problem') ? 1 : 0
}

const describe = ({ check, status, text }: Finding): string =>
  `${status.padEnd(9)}${check.padEnd(8)} ${printable(text).replaceAll('\n', `\n${' '.repeat(18)}`)}`

function writable(home: string): string {
  let nearest = home
  while (!existsSync(nearest)) nearest = dirname(nearest)
  try {
    // The slash makes a file fail.
    accessSync(`${nearest}/`, constants.W_OK)
    return home
  } catch (cause) {
    throw new Error(`${home} can not be written: ${messageOf(cause)}. Set SWARM_HOME to a folder that you can write.`, {
      cause,
    })
  }
}

async function versionOf({ name, flag, use }: (typeof PROGRAMS)[number]): Promise<string> {
  const { failed, stdout } = await execa(name, [flag], { reject: false, timeout: 10_000 })
  if (failed) throw new Error(`${name} does not run. ${use} Install it with your package manager, and put it on PATH.`)
  return stdout.split('\n')[0] ?? ''
}
