import type { ComponentChildren } from 'preact'
import { awaiting, count, OUTCOMES } from '../../../lib/report/outcome.js'
import type { Refusal, Report } from '../../../lib/report/shape.js'
import { rulesToPaste } from '../../../lib/rules-to-paste.js'
import { Landed } from './changes.js'
import { count as compact, cost, isUnpriced, tokensOf } from './format.js'
import { Markdown } from './markdown.js'
import type { PanelProps } from './panel.js'
import { Command, Files, useReport } from './report.js'
import { Some } from './some.js'

/** How the run ended comes from the view, so it shows before the report does, and without it. */
export function Outcome({ view }: PanelProps) {
  const { report, notice } = useReport(view)
  const { outcome, usage } = view.team
  const status = (outcome?.status ?? 'running') as Report['status']
  const hasUnpriced = view.members.some((member) => isUnpriced(member.usage))
  const spent = [cost(usage), `${compact(tokensOf(usage))} tokens`, count(usage.steps, 'step')].filter(Boolean)
  return (
    <div class="scroll padded report" tabIndex={0}>
      <div class="verdict" data-status={status}>
        <h2>The run {OUTCOMES[status]}.</h2>
        {outcome?.reason && <p class="text">{outcome.reason}</p>}
        <ul class="facts muted">
          <li>
            Spent {spent.join(', ')}.{cost(usage) && hasUnpriced && ' The cost leaves out models that have no price.'}
          </li>
          {report && <Facts report={report} />}
        </ul>
      </div>
      {notice}
      {report && <Parts report={report} />}
    </div>
  )
}

function Facts({ report: { tasks, check, unmerged, unlanded, refused } }: { report: Report }) {
  const completed = tasks.filter(({ status }) => status === 'completed').length
  const failed = tasks.filter(({ status }) => status === 'failed').length
  const undone = tasks.filter((task) => task.undone).length
  return (
    <>
      {tasks.length > 0 && (
        <li>
          {completed} of {count(tasks.length, 'task')} completed{undone > 0 && `, ${undone} undone since`}.
        </li>
      )}
      {failed > 0 && <li class="danger">{count(failed, 'task')} failed.</li>}
      {check && (
        <li>
          The final check passed: <code>{check}</code>
        </li>
      )}
      {unmerged && <li>{awaiting(unmerged)}.</li>}
      {unlanded.length > 0 && (
        <li class="warning">{count(unlanded.length, 'member')} with work that has not landed.</li>
      )}
      {refused.length > 0 && <li class="warning">{count(refused.length, 'call')} refused.</li>}
    </>
  )
}

/** What speaks against a merge comes before the command for it. */
function Parts({ report }: { report: Report }) {
  const { status, answer, tasks, unlanded, pending, refused, landings, unmerged, next } = report
  return (
    <>
      <Part title={status === 'done' ? "The lead's report" : "The lead's last words"}>
        {answer ? <Markdown text={answer} /> : <p class="muted">The lead has given no report.</p>}
      </Part>
      <Listed title="Failed tasks" of={tasks.filter((task) => task.status === 'failed')}>
        {({ id, subject, owner, note }) => (
          <>
            <span class="muted">#{id}</span> <b>{subject}</b> <span class="muted">{owner}</span>
            <p class="text">{note}</p>
          </>
        )}
      </Listed>
      <Listed title="Not landed" of={unlanded}>
        {({ member, files, hidden }) => (
          <>
            <b>{member}</b>
            <Files files={[...files, ...hidden]} />
          </>
        )}
      </Listed>
      <Listed title="Not answered" of={pending}>
        {({ member, description }) => (
          <>
            <b>{member}</b>
            <pre tabIndex={0}>{description}</pre>
          </>
        )}
      </Listed>
      <Listed title="Refused calls" of={refused}>
        {(refusal) => <Refused {...refusal} />}
      </Listed>
      <Part title="Next">
        {next.map((step) => (
          <Command key={step.command} {...step} />
        ))}
      </Part>
      {(landings.length > 0 || unmerged) && (
        <Part title="Landed work">
          <Landed report={report} />
        </Part>
      )}
    </>
  )
}

function Refused({ member, description, by, reason, rules, times }: Refusal) {
  return (
    <>
      <b>{member}</b>
      {times > 1 && `, ${times} times`}
      <pre tabIndex={0}>{description}</pre>
      <p class="text">
        {by === undefined ? 'Nobody could be asked' : `Refused by ${by}`}
        {reason ? `: ${reason}` : '.'}
      </p>
      <p class="muted">
        {rules.length > 0 ? (
          <>
            To allow it: <code>{rulesToPaste(rules)}</code>
          </>
        ) : (
          by === undefined && 'No rule can allow it.'
        )}
      </p>
    </>
  )
}

const Part = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <div class="part" role="group" aria-label={title}>
    <h3>{title}</h3>
    {children}
  </div>
)

function Listed<Entry>(props: { title: string; of: Entry[]; children: (entry: Entry) => ComponentChildren }) {
  if (props.of.length === 0) return null
  return (
    <Part title={props.title}>
      <Some of={props.of} first={5} class="entries">
        {(entry) => <li>{props.children(entry)}</li>}
      </Some>
    </Part>
  )
}
