import type { SwarmError, VerbContext } from '../../core/index.js'
import { defineVerb } from '../../lib/verb/index.js'

async function linkOfHost({ host }: VerbContext): Promise<string> {
  const connection = await host()
  return atob(await connection.request<string>('web').finally(() => connection.close()))
}

export const webVerbs = [
  defineVerb({
    name: 'web',
    description: "Print the link to the team's page, and serve it if the team has stopped",
    options: {},
    async run(_, context) {
      try {
        context.print(await linkOfHost(context))
      } catch (error) {
        if ((error as SwarmError).code !== 'NOT_RUNNING') throw error
        const team = context.team()
        await (await import('./stored.js')).serveStored(team, context, () => linkOfHost(context))
      }
    },
  }),
]
