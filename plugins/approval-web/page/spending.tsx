import type { MemberRow, Spend } from '../../../lib/view/shape.js'
import { cost, count, isUnpriced, tint, tokensOf } from './format.js'
import type { PanelProps } from './panel.js'

/** By cost, then those with no price by tokens, and last those that have spent nothing. */
function byCost({ usage: a }: MemberRow, { usage: b }: MemberRow): number {
  const group = (usage: Spend): number => (usage.steps === 0 ? 2 : isUnpriced(usage) ? 1 : 0)
  return group(a) - group(b) || (b.costUsd ?? 0) - (a.costUsd ?? 0) || tokensOf(b) - tokensOf(a)
}

const Figures = ({ usage }: { usage: Spend }) => (
  <>
    <td class="number cost">{isUnpriced(usage) ? <span class="muted">no price</span> : cost(usage) || '–'}</td>
    {Object.entries({
      steps: usage.steps,
      in: usage.inputTokens,
      cached: usage.cachedInputTokens,
      out: usage.outputTokens,
    }).map(([unit, size]) => (
      <td key={unit} class="number muted" data-unit={unit}>
        {count(size)}
      </td>
    ))}
  </>
)

export function Spending({ view: { members, team }, openMember }: PanelProps) {
  const hasCost = members.some(({ usage }) => usage.costUsd)
  const sizeOf = (usage: Spend): number => (hasCost ? (usage.costUsd ?? 0) : tokensOf(usage))
  const most = Math.max(...members.map(({ usage }) => sizeOf(usage))) || 1
  const unpriced = members.filter(({ usage }) => isUnpriced(usage)).length
  return (
    <div class="scroll spending" tabIndex={0}>
      {hasCost && unpriced > 0 && (
        <p class="bar muted">
          The total cost leaves out{' '}
          {unpriced === 1 ? '1 member whose model has' : `${unpriced} members whose models have`} no price.
        </p>
      )}
      <table>
        <thead>
          <tr>
            <th>Member</th>
            <th class="share">By {hasCost ? 'cost' : 'tokens'}</th>
            {['Cost', 'Steps', 'In', 'Cached', 'Out'].map((head) => (
              <th key={head} class="number">
                {head}
              </th>
            ))}
          </tr>
          <tr class="total">
            <th scope="row">Total</th>
            <td class="share" />
            <Figures usage={team.usage} />
          </tr>
        </thead>
        <tbody>
          {members.toSorted(byCost).map(({ name, color, usage }) => (
            <tr key={name}>
              <th scope="row">
                <button class="plain" onClick={() => openMember(name)}>
                  {name}
                </button>
              </th>
              <td class="share">
                {sizeOf(usage) > 0 && (
                  <div class="track">
                    <i style={{ ...tint(color), width: `${(100 * sizeOf(usage)) / most}%` }} />
                  </div>
                )}
              </td>
              <Figures usage={usage} />
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
