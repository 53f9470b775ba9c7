import type { RequestText } from '../view.js'
import type { Choice, Draft } from './request-drafts.js'

interface Props {
  text?: RequestText
  draft: Draft
  isOn: boolean
}

export function Answers({ text, draft: { reason, rule, span, edit, send }, isOn }: Props) {
  const isPlan = text?.kind === 'plan'
  const grant = { approved: true, for: span || undefined }
  const answer = (choice: Choice): void => void (isOn && send(choice))
  const button = (label: string, choice: Choice, look?: string) => (
    <button class={look} disabled={!isOn} onClick={() => answer(choice)}>
      {label}
    </button>
  )

  /** A plan's feedback has several lines, so there Enter answers nothing. */
  function rejectOnEnter(event: KeyboardEvent): void {
    if (isPlan || event.key !== 'Enter' || event.shiftKey || event.isComposing) return
    event.preventDefault()
    answer({ approved: false })
  }

  return (
    <>
      <div class="answers">
        <textarea
          aria-label={isPlan ? 'Feedback' : 'Reason for rejecting or approving'}
          placeholder={isPlan ? 'Feedback, sent with either answer' : 'Reason or note (Enter rejects)'}
          rows={Math.min(Math.max(reason.split('\n').length, isPlan ? 2 : 1), 5)}
          value={reason}
          onInput={({ currentTarget }) => edit({ reason: currentTarget.value })}
          onKeyDown={rejectOnEnter}
        />
        {button('Approve once', { approved: true }, 'primary')}
        {Boolean(text?.rules.length) && button('Always', { ...grant, always: true })}
        {Boolean(text?.similarRules.length) && button('Similar', { ...grant, similar: true })}
        {button('Reject', { approved: false }, 'danger')}
      </div>
      {text?.isGrantable && (
        <form
          class="answers"
          onSubmit={(event) => {
            event.preventDefault()
            answer({ ...grant, rule })
          }}
        >
          <select
            aria-label="How long a grant lasts"
            value={span}
            onChange={({ currentTarget }) => edit({ span: currentTarget.value })}
          >
            <option value="">Grants last for good</option>
            <option value="1h">Grants last 1 hour</option>
            <option value="8h">Grants last 8 hours</option>
            <option value="7d">Grants last 7 days</option>
          </select>
          <input
            aria-label="A rule of your own"
            placeholder="A rule of your own"
            value={rule}
            onInput={({ currentTarget }) => edit({ rule: currentTarget.value })}
          />
          <button disabled={!isOn || !rule.trim()}>Grant rule</button>
        </form>
      )}
    </>
  )
}
