import type { Plugin } from 'swarmup'
import * as z from 'zod'

export const tickets = (url: string): Plugin => ({
  name: 'tickets',
  apply(swarm) {
    swarm.tools.add({
      name: 'ShowTicket',
      description: 'Read a ticket from the tracker.',
      input: z.object({ id: z.int() }),
      run: async ({ id }, { signal }) => (await swarm.system.fetch(`${url}/${id}`, { signal })).text(),
    })
    swarm.instructions.add(() => 'Read the ticket before you start on it.')
  },
})
