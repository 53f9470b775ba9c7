import type { Answer, PermissionRequest } from '../../core/index.js'

const nameOf = ({ by, via }: Answer): string => (via ? `${by} (${via})` : by)

/** Who has answered a request that still waits, and what it needs: a label and a text for each. */
export function answersSoFar({ status, answers = [], needs }: PermissionRequest): [label: string, text: string][] {
  const names = (approved: boolean): string =>
    answers
      .filter((answer) => answer.approved === approved)
      .map(nameOf)
      .join(', ')
  const facts: [string, string][] = [
    ['Approved by', names(true)],
    ['Rejected by', names(false)],
    ['Still needs', needs ?? ''],
  ]
  return status === 'pending' ? facts.filter(([, text]) => text) : []
}
