import type { Swarm, Tool } from '../../core/index.js'
import { otherFolder } from '../../lib/command-folder.js'
import { failureHint } from '../../lib/services/containment.js'

/** Adds the sandbox's word to the result of a command that failed because of it. */
export const withHints = <Input extends { command: string; cwd?: string; unsandboxed?: boolean }>(
  swarm: Swarm,
  bash: Tool<Input>,
): Tool<Input> => ({
  ...bash,
  async run(input, context) {
    const result = await bash.run(input, context)
    const { text, isError } = typeof result === 'string' ? { text: result, isError: false } : result
    // In `npm install | tail`, the exit code is tail's.
    const mayHaveFailed = isError || /[|;\n]/.test(input.command)
    const member = {
      ...context.member,
      cwd: otherFolder(swarm.system, context.member.cwd, input.cwd) ?? context.member.cwd,
    }
    const hint = mayHaveFailed && !input.unsandboxed && swarm.use(failureHint)?.(text, member)
    return hint ? { text: `${text.trimEnd()}\n${hint}`, isError } : result
  },
})
