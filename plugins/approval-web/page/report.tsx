import { useState } from 'preact/hooks'
import type { Report } from '../../../lib/report/shape.js'
import type { TeamView } from '../../../lib/view/shape.js'
import { useRead } from './host.js'
import { Some } from './some.js'

/** A merge or an undo in a terminal changes the report, and nothing in the view. */
const REREAD_MS = 15_000

/** The run's report, and a notice to show while it is missing or may be out of date. */
export function useReport({ team: { outcome, running } }: TeamView) {
  // The query is only there to change, so that a run's end is read at once.
  const { reply: report, error } = useRead<Report>(`report?after=${outcome?.status}-${running}`, REREAD_MS)
  const notice = error ? (
    <p class="danger text" role="alert">
      {report ? 'This may be out of date.' : 'The report could not be read.'} {error} <code>swarm report</code> prints
      it in a terminal.
    </p>
  ) : (
    !report && <p class="muted">Reading the report…</p>
  )
  const warnings = report?.warnings.map((warning) => (
    <p key={warning} class="warning text">
      {warning}
    </p>
  ))
  return { report, notice: [notice, warnings] }
}

export function Command({ command, why }: { command: string; why: string }) {
  const [label, setLabel] = useState('Copy')
  const copy = () =>
    navigator.clipboard.writeText(command).then(
      () => setLabel('Copied'),
      () => setLabel('Not copied'),
    )
  return (
    <p class="step">
      <code>{command}</code> <span class="muted">{why}.</span>{' '}
      {isSecureContext && (
        <button class="textual" aria-label={`${label} ${command}`} onClick={copy} onBlur={() => setLabel('Copy')}>
          {label}
        </button>
      )}
    </p>
  )
}

export const Files = ({ files }: { files: string[] }) => (
  <Some of={files} first={10}>
    {(file) => (
      <li key={file}>
        <code>{file}</code>
      </li>
    )}
  </Some>
)
