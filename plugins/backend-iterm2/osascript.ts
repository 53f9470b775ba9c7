import * as z from 'zod'
import { SwarmError } from '../../core/index.js'
import { SCRIPT, type ScriptRequest } from './script.js'

const reply = z.object({ id: z.string().optional(), isSplit: z.boolean().optional() })
export type RunScript = (request: ScriptRequest) => Promise<z.infer<typeof reply>>

// The first call waits while macOS asks the user for consent, and an Apple event gives up after two minutes.
const LIMIT_MS = 130_000
const SETTINGS = 'System Settings > Privacy & Security > Automation'
const NO_ANSWER = 'iTerm2 did not answer in time. Close any dialog that it shows, then try again.'
const FIXES = new Map([
  ['-1743', `macOS does not let this program control iTerm2. Allow it in ${SETTINGS}.`],
  ['-1744', `macOS needs your consent to control iTerm2. Run this at the Mac's own screen, and allow it when asked.`],
  ['-1712', NO_ANSWER],
  ['-600', 'iTerm2 is not running. Open it, then try again.'],
  ['-1728', 'An iTerm2 window or pane closed while it was in use. Try again.'],
])

export const scriptRunner =
  (env: Record<string, string>): RunScript =>
  async (request) => {
    const { execa } = await import('execa')
    const { failed, timedOut, code, exitCode, stdout, stderr } = await execa(
      'osascript',
      ['-l', 'JavaScript', '-e', SCRIPT, JSON.stringify(request)],
      { env, extendEnv: false, cwd: '/', stdin: 'ignore', reject: false, timeout: LIMIT_MS },
    )
    if (code === 'ENOENT')
      throw new SwarmError(
        'NO_ITERM2',
        'The iterm2 backend needs macOS: osascript was not found. Use the tmux or in-process backend.',
      )
    if (timedOut) throw new SwarmError('ITERM2', NO_ANSWER)
    if (!failed) return reply.parse(JSON.parse(stdout))
    const number = /\((-\d+)\)/.exec(stderr)?.[1] ?? ''
    const cause = stderr || `it ended with ${code ?? exitCode ?? 'a signal'}`
    throw new SwarmError(
      'ITERM2',
      FIXES.has(number)
        ? `${FIXES.get(number)} (Error ${number}.)`
        : `osascript failed: ${cause}. Check that iTerm2 is installed, or use the tmux backend.`,
    )
  }
