import type { MemberSpec, Mode } from '../../core/index.js'
import { containment } from '../../lib/services/containment.js'
import { listWithin, standing } from '../../lib/services/standing.js'
import { isUsedBy } from './always.js'
import type { Policy } from './judge.js'
import type { Rule } from './rule.js'

const MAX_ALLOWED_BYTES = 400
const MAX_HELD_BYTES = 120

const READING = 'Plain commands that only read there run unasked.'
/** `commands` is left unsaid where the sandbox allows them. */
const MEANINGS: Record<Mode, { meaning: string; commands?: string }> = {
  plan: { meaning: 'you may read and search, and every change is refused.' },
  readOnly: {
    meaning: 'you may read your workspace, and edits are refused.',
    commands: `${READING} Others are refused, unless allowed below.`,
  },
  default: { meaning: `you may read your workspace, and edits need approval. ${READING} Others need approval.` },
  acceptEdits: { meaning: 'you may read and edit your workspace.', commands: `${READING} Others need approval.` },
  bypassPermissions: { meaning: 'calls run unasked, unless a rule or a protected path stops them.' },
}

const isCommand = ({ kind }: Rule): boolean => kind === 'command'
const isEdit = ({ text }: Rule): boolean => /^(Edit|Write|MultiEdit)\b/.test(text)

/** Tells each member what its mode means, and which rules bear on it. */
export function tellPolicy(policy: Policy): void {
  const { swarm } = policy
  const facts = swarm.use(standing)
  function line(label: string, rules: Rule[], member: MemberSpec, maxBytes: number): string | undefined {
    const texts = rules.filter((rule) => isUsedBy(swarm, rule, member)).map(({ text }) => text)
    return texts.length > 0 ? `${label}: ${listWithin([...new Set(texts)], maxBytes)}` : undefined
  }
  function allowedIn(mode: Mode): Rule[] {
    if (mode === 'plan' || mode === 'bypassPermissions') return []
    const rules =
      mode === 'readOnly' ? policy.allow.filter((rule) => !isEdit(rule)) : [...policy.allow, ...policy.always()]
    return rules.toSorted((a, b) => Number(isCommand(b)) - Number(isCommand(a)))
  }

  facts?.add('mode', (member, mode) => {
    const { meaning, commands } = MEANINGS[mode]
    const isLeftToSandbox = swarm.use(containment)?.autoAllows(member)
    return `Your mode is ${mode}: ${meaning}${commands && !isLeftToSandbox ? ` ${commands}` : ''}`
  })
  facts?.add('allow', (member, mode) => line('Allowed unasked', allowedIn(mode), member, MAX_ALLOWED_BYTES))
  // Rules on paths stay unsaid: they would point at the files that they hide.
  facts?.add('ask', (member) => line('Always asked', policy.ask.filter(isCommand), member, MAX_HELD_BYTES))
  facts?.add('deny', (member) => line('Always refused', policy.deny.filter(isCommand), member, MAX_HELD_BYTES))
  facts?.add('approvals', () =>
    swarm.options.approvals === 'deny'
      ? 'Nobody is there to approve, so a call that needs a person is refused.'
      : undefined,
  )
}
