import { AsyncLocalStorage } from 'node:async_hooks'
import type { MemberSpec, Plugin } from '../../core/index.js'
import { linkedChannels } from './channels.js'

const context = new AsyncLocalStorage<MemberSpec | undefined>()

/** The in-process member whose agent or runtime tool is running. `undefined` in the host's own code, such as its hooks. */
export const currentMember = (): MemberSpec | undefined => context.getStore()

/** Runs members in the host's process, each in its own `AsyncLocalStorage` context. */
export const inProcessBackend = (): Plugin => ({
  name: 'backend-inprocess',
  apply(swarm) {
    swarm.backends.add({
      name: 'in-process',
      start(member) {
        const [channel, memberEnd] = linkedChannels(
          (deliver) => context.run(undefined, deliver),
          (deliver) => context.run(member, deliver),
        )
        const served = context.run(member, () => swarm.serveMember(memberEnd))
        return {
          channel,
          pid: process.pid,
          exited: served.then(() => ({ how: 'crashed' })),
          kill: () => channel.close(),
        }
      },
    })
  },
})
