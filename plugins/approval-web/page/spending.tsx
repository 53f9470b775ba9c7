import type { Spend, View } from '../view.js'
import { cost, count, tint, tokensOf } from './format.js'

const cells = (usage: Spend) =>
  [
    count(usage.steps),
    count(usage.inputTokens),
    count(usage.cachedInputTokens),
    count(usage.outputTokens),
    cost(usage) || '–',
  ].map((text, index) => (
    <td key={index} class="number">
      {text}
    </td>
  ))

export function Spending({ view: { members, team } }: { view: View }) {
  const isPriced = members.every(({ usage }) => usage.steps === 0 || usage.costUsd !== undefined)
  const sizeOf = (usage: Spend): number => (isPriced ? (usage.costUsd ?? 0) : tokensOf(usage))
  const most = Math.max(...members.map(({ usage }) => sizeOf(usage))) || 1
  return (
    <div class="scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th>Member</th>
            <th class="wide">By {isPriced ? 'cost' : 'tokens'}</th>
            {['Steps', 'In', 'Cached', 'Out', 'Cost'].map((head) => (
              <th key={head} class="number">
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {members
            .toSorted((a, b) => sizeOf(b.usage) - sizeOf(a.usage))
            .map(({ name, color, usage }) => (
              <tr key={name}>
                <td class="whole">{name}</td>
                <td>
                  <div class="track">
                    <i style={{ ...tint(color), width: `${(100 * sizeOf(usage)) / most}%` }} />
                  </div>
                </td>
                {cells(usage)}
              </tr>
            ))}
        </tbody>
        <tfoot>
          <tr>
            <th colSpan={2}>Total</th>
            {cells(team.usage)}
          </tr>
        </tfoot>
      </table>
    </div>
  )
}
