import type { ContractOptions } from './index.js'
import { background, resume, stop } from './lifetime.js'
import { mail } from './mail.js'
import { approvals, hooks } from './policy.js'
import { createStage } from './stage.js'
import { sandbox, settings } from './surroundings.js'

const cases = { mail, hooks, approvals, settings, stop, background, resume, sandbox }

export async function runCase(key: keyof typeof cases, options: ContractOptions): Promise<void> {
  const cleanUps: (() => unknown)[] = []
  const failures: unknown[] = []
  const attempt = (step: () => unknown): Promise<unknown> =>
    Promise.resolve()
      .then(step)
      .catch((error: unknown) => failures.push(error))
  await attempt(() => cases[key](createStage(options, (cleanUp) => void cleanUps.push(cleanUp))))
  for (const cleanUp of cleanUps.toReversed()) await attempt(cleanUp)
  if (failures.length > 0) throw failures[0]
}
