import { readdirSync, writeFileSync } from 'node:fs'
import { printable } from '../../core/index.js'
import { DEFAULT_MODEL } from '../../core/internal.js'
import { print, UsageError } from '../exit.js'
import { describeCarried } from '../init/carry/write.js'
import { detect, type Findings } from '../init/detect.js'
import { MAX_COST_USD, template } from '../init/template.js'

export async function init({ model = DEFAULT_MODEL }: { model?: string }): Promise<void> {
  const existing = readdirSync('.').find((name) => name.startsWith('swarm.config.'))
  if (existing) throw new UsageError(`${existing} is already here, and was left as it is.`)
  if (!/^[^/\s]+\/\S+$/.test(model)) throw new UsageError(`--model takes provider/id, such as ${DEFAULT_MODEL}.`)
  const findings = await detect(process.cwd(), process.env, model)
  writeFileSync('swarm.config.ts', template(findings), { flag: 'wx' })
  const next = `Next:

  swarm doctor           # says what is missing, such as the model's key
  swarm up "your goal"`
  const lint =
    findings.checkers.typedEslint && "If ESLint says that no tsconfig includes the file, add it to ESLint's ignores."
  print(printable([describe(findings), ...describeCarried(findings.carried), lint, next].filter(Boolean).join('\n\n')))
}

function describe({ model, overnight, isPriced, allow, missing }: Findings): string {
  if (!overnight)
    return `Wrote swarm.config.ts. It uses ${model}, and allows ${allow.join(', ')}.

Most other commands will be asked. For a team that works with nobody to ask, do this, then delete the file and run \`swarm init\` again:

${missing.map((problem) => `- ${problem.replaceAll('\n', '\n  ')}`).join('\n')}`
  return `Wrote swarm.config.ts. It uses ${model}. Coders work in worktrees, and commands run unasked in a sandbox.

  setup    ${overnight.setup ?? 'none found'}
  verify   ${overnight.verify ?? 'none found, so work lands untested'}
  network  ${overnight.registries.join(', ') || 'every host is asked'}
  cap      ${isPriced ? `$${MAX_COST_USD} a run` : "in tokens, since the model's price is not known"}`
}
