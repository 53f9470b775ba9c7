import type { Plugin } from '../../core/index.js'
import { keepJobs } from './background-jobs.js'
import { tellOfJobs } from './background-notices.js'
import { bashOutputTool } from './bash-output.js'
import { bashTool } from './bash.js'
import { inspectChange } from './change.js'
import { describeChange } from './diff.js'
import { editTool } from './edit.js'
import { globTool } from './glob.js'
import { grepTool } from './grep/index.js'
import { readTool } from './read.js'
import { addRepoInstructions } from './repo/index.js'
import { webFetchTool } from './web-fetch.js'
import { withHints } from './with-hints.js'
import { writeTool } from './write.js'

const ACTING = `# Acting
You act only through tool calls: code or commands in your text are not run. Read a file before you change it, and check the result after.`

/** The tools with which members read, change and run things. */
export const workspaceTools = (): Plugin => ({
  name: 'tools-workspace',
  apply(swarm) {
    swarm.tools.add(readTool(swarm))
    swarm.tools.add(writeTool(swarm))
    swarm.tools.add(editTool(swarm))
    swarm.tools.add(globTool(swarm))
    swarm.tools.add(grepTool(swarm))
    const jobsOf = keepJobs(swarm)
    swarm.tools.add(withHints(swarm, bashTool(swarm, jobsOf)))
    swarm.tools.add(bashOutputTool(jobsOf))
    tellOfJobs(swarm)
    swarm.tools.add(webFetchTool(swarm.system))
    swarm.instructions.add(() => ACTING)
    addRepoInstructions(swarm)
    swarm.hooks.onInspect.tap('tools-workspace', (call) => inspectChange(swarm, call))
    swarm.hooks.onAsk.tap('tools-workspace', async (question, request) => ({
      ...question,
      detail: (await describeChange(request)) ?? question.detail,
    }))
  },
})
