import * as z from 'zod'
import { LEAD, options, parseOptions, SwarmError, type Plugin } from '../../core/index.js'
import { checkProgram } from '../../lib/check-program.js'
import { landedFolder, landedResult, testingFolder } from '../../lib/services/landed.js'
import { instructions } from './briefing.js'
import { Gate } from './gate.js'
import { checkRepo, inWorktree, placesFor, wrongCheckout } from './guard.js'
import { tapHandovers } from './handover.js'
import { tapJobs } from './jobs.js'
import { landedFolderAt } from './landed-folder.js'
import { Landing } from './landing.js'
import { ALL, placesOf } from '../../lib/worktree-places.js'
import { missesLandedWork } from './mending.js'
import { serveReplica } from './replica.js'
import { tellBranch } from './standing.js'
import { serveUndo } from './undo/index.js'

const NAME = 'worktrees'
const schema = options({
  /** A command that runs in each new worktree, and again when its lock files change, such as `npm ci`. */
  setup: z.string().min(1).optional(),
  /** How many landings may be verified at once, each on top of those ahead of it. */
  parallel: z.number().int().min(1).max(64).default(1),
})

/** Gives members git worktrees of their own, and lands their work on one branch. */
export const worktrees = (given: z.input<typeof schema> = {}): Plugin => ({
  name: NAME,
  apply(swarm) {
    // Two would each land the same work.
    if (swarm.use(landedResult))
      throw new SwarmError('CONFIG', 'worktrees() is listed twice. Keep one, with all your `setup`.')
    const { setup, parallel } = parseOptions('worktrees', schema, given)
    checkProgram(swarm, 'setup', setup)
    const places = placesOf(swarm.system.fs, swarm.name, swarm.paths)
    const gate = new Gate(swarm)
    const landing = new Landing(swarm, places, { setup, parallel }, gate)
    const isDeclared = swarm.config.worktree || swarm.config.members.some(({ worktree }) => worktree)
    const isInUse = (): boolean => swarm.members.list().some(({ name }) => swarm.members.get(name).spec.worktree)
    let checked: Promise<string> | undefined
    // A refusal is not kept, since the user may mend its cause while the team runs.
    const check = (): Promise<string> =>
      checkRepo(swarm, places).catch((error: unknown) => {
        checked = undefined
        throw error
      })

    swarm.provide(landedResult, () => landing.view())
    swarm.provide(landedFolder, async (dir) =>
      isDeclared || isInUse() ? landedFolderAt(swarm, places, landing, dir) : undefined,
    )
    swarm.provide(testingFolder, ({ roots }) => roots.write.find((folder) => folder === places.worktree(ALL)))
    swarm.hooks.onSpawn.tap(NAME, async (spec) => {
      if (!spec.worktree && !places.repo) return undefined
      const own = spec.worktree ? inWorktree(spec, await (checked ??= check()), places.worktree(spec.name)) : spec
      // The lead's commands may build and test in the checkout of `all`.
      const write = [...own.roots.write, ...(spec.isLead && (isDeclared || setup) ? [places.worktree(ALL)] : [])]
      return { ...own, roots: { read: [...own.roots.read, places.folder], write } }
    })
    // First, since the refusal of a mode would not say what to do instead.
    swarm.hooks.onPermissionRequest.tap({ name: NAME, order: 'pre' }, (request) =>
      request.access === 'edit' ? missesLandedWork(swarm, places, request) : undefined,
    )
    swarm.hooks.onPermissionRequest.tap(NAME, (request) =>
      request.access === 'edit' ? wrongCheckout(placesFor(swarm, places, request.workerName), request) : undefined,
    )
    swarm.hooks.onMemberStart.tap(NAME, (member) => serveReplica(swarm, member))
    swarm.instructions.add((member) =>
      isDeclared || member.worktree || (member.isLead && isInUse()) ? instructions(member, places) : undefined,
    )
    // The lead's instructions are fixed by the time that it spawns the team's first worktree.
    let isLeadTold = isDeclared
    swarm.hooks.onTurnStart.tap(NAME, async ({ worktree }) => {
      if (!worktree || isLeadTold) return
      isLeadTold = true
      await swarm.send({ to: LEAD, text: instructions(swarm.members.get(LEAD).spec, places), delivery: 'silent' })
    })
    tellBranch(swarm, places)
    serveUndo(swarm, landing, places, setup)
    tapJobs(swarm, (isNew) => landing.beginJob(isNew))
    swarm.hooks.onStep.tap(NAME, ({ member }) => landing.restore(member))
    if (setup) {
      swarm.hooks.onTurnStart.tap(NAME, (member) => landing.readyView(member))
      swarm.hooks.onStep.tap({ name: NAME, order: 'pre' }, ({ member }) => landing.readyView(member))
    }
    tapHandovers(swarm, landing, gate, places)

    const notice = (text: string): void => swarm.emit({ type: 'notice', level: 'info', text })
    swarm.hooks.onEvent.tap(NAME, (event) => {
      if (event.type !== 'member_changed' || !['stopped', 'failed'].includes(event.member.state)) return undefined
      const { name } = event.member
      const report = async (): Promise<void> => {
        const branch = await landing.keep(name)
        const text = `${name} has work that did not land. \`swarm diff ${name}\` shows it. It stays on ${branch}, in ${places.worktree(name)}.`
        if (branch) await swarm.send({ to: LEAD, text, delivery: 'silent' }).then(() => notice(text))
      }
      return swarm.hold(report())
    })
    swarm.hooks.onStart.tap(NAME, ({ onClose }) =>
      onClose(async () => {
        await landing.settled()
        if (await landing.hasOffer())
          notice(
            `The landed work is on ${places.branch(ALL)}. \`swarm report\` sums it up, and \`swarm merge\` takes it.`,
          )
      }),
    )
  },
})
