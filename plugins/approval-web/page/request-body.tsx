import type { RequestText } from '../view.js'
import { Diff } from './diff.js'
import { Plan } from './request-plan.js'

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`

/** All that an approval covers. Its length is given, since the end of a long text lies below the fold. */
export function Body({ kind, text, previous, cwd, reason, rules, similarRules }: RequestText) {
  const lines = text.split('\n').length
  const length = (lines > 6 || text.length > 400) && `${counted(lines, 'line')}, ${counted(text.length, 'character')}`
  if (kind === 'plan')
    return <Plan text={text} previous={previous} about={[length, reason].filter(Boolean).join('. ')} />
  const facts = [
    ['Length', length && <span class="warning">{length}</span>],
    ['Folder', kind === 'command' && <code>{cwd}</code>],
    ['Why it asks', reason],
    ['Always adds', rules.length > 0 && <code>{rules.join('\n')}</code>],
    ['Similar adds', similarRules.length > 0 && <code>{similarRules.join('\n')}</code>],
  ] as const
  return (
    <>
      <div class="subject" tabIndex={0} role="group" aria-label={`The ${kind}`}>
        {kind === 'diff' ? <Diff text={text} /> : <pre>{text}</pre>}
      </div>
      <dl>{facts.map(([label, value]) => value && [<dt key={label}>{label}</dt>, <dd key="value">{value}</dd>])}</dl>
    </>
  )
}
