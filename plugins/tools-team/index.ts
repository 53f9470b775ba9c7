import * as z from 'zod'
import { LEAD, type Plugin, type Swarm } from '../../core/index.js'
import { LEAD_CONDUCT, TEAMMATE_CONDUCT } from './conduct.js'

const HOW_TO_WAIT = 'To wait for an answer, end your turn: mail wakes you.'

/** The tools with which members talk, and the lead changes the roster. */
export const teamTools = (): Plugin => ({
  name: 'tools-team',
  apply(swarm) {
    swarm.instructions.add(({ isLead }) => (isLead ? LEAD_CONDUCT : TEAMMATE_CONDUCT))
    addMemberTools(swarm)
    addLeadTools(swarm)
  },
})

function addMemberTools(swarm: Swarm): void {
  swarm.tools.add({
    name: 'SendMessage',
    description: 'Send mail. It wakes an idle member; a busy one reads it at its next step.',
    access: 'none',
    aliases: { recipient: 'to', target: 'to', message: 'text', content: 'text', body: 'text', summary: 'description' },
    standsInFor: ['AskUserQuestion', 'ask_user', 'ask_followup_question', 'request_user_input', 'send_input'],
    input: z.object({
      to: z.string().describe('A member\'s name, "user", or "all" (costly: it wakes everyone)'),
      text: z.string().min(1),
    }),
    describe: ({ to }) => `Mail to ${to}`,
    async run({ to, text }, { member }) {
      if ([member.name, member.agentId].some((own) => own.toLowerCase() === to.toLowerCase()))
        throw new Error(`You are ${member.name}. Mail goes to others.`)
      const sent = await swarm.send({ from: member.name, to, text })
      return `Sent to ${sent.length > 10 ? `${sent.length} members` : sent.map((message) => message.to).join(', ')}. ${HOW_TO_WAIT}`
    },
  })

  swarm.tools.add({
    name: 'RequestShutdown',
    description: 'Leave the team for good: only if told to, and after you have reported.',
    access: 'none',
    for: ({ isLead }) => !isLead,
    input: z.object({ reason: z.string().max(10_000).optional() }),
    describe: () => 'Ask to leave',
    async run({ reason }, { member }) {
      await swarm.members.leave(member.name, reason)
      return 'Granted. You are stopping.'
    },
  })
}

function addLeadTools(swarm: Swarm): void {
  swarm.tools.add({
    name: 'SpawnTeammate',
    description:
      'Add a teammate and give it its first job. Prefer mail to an idle teammate that fits. The name of a stopped or failed one starts it again, with its history.',
    access: 'none',
    for: ({ isLead }) => isLead,
    aliases: { task: 'prompt', message: 'prompt' },
    standsInFor: ['Task', 'Agent', 'spawn_agent', 'new_task'],
    input: z.object({
      name: z.string().describe('Letters, digits, - or _'),
      prompt: z.string().min(1).describe('The job, with all that it needs to know: it sees nothing of your history'),
      role: z.string().optional().describe('Standing instructions'),
      model: z.string().optional().describe("provider/id. Leave out for the team's default"),
      planModeRequired: z.boolean().optional().describe('It changes nothing until its plan is approved'),
      worktree: z.boolean().optional().describe('Give it its own git worktree'),
    }),
    describe: ({ name }) => `Spawn ${name}`,
    async run(input) {
      const { name } = await swarm.members.spawn(input, { by: LEAD })
      return `${name} has started on its job, and will report to you. ${HOW_TO_WAIT}`
    },
  })

  swarm.tools.add({
    name: 'StopTeammate',
    description: 'Stop a teammate whose work is no longer wanted. Idle teammates cost nothing, and need no stopping.',
    access: 'none',
    for: ({ isLead }) => isLead,
    aliases: { teammate: 'name', member: 'name' },
    standsInFor: ['close_agent'],
    input: z.object({ name: z.string() }),
    describe: ({ name }) => `Stop ${name}`,
    async run({ name }) {
      await swarm.members.stop(name, { by: LEAD })
      return `${swarm.members.get(name).name} has stopped.`
    },
  })
}
