import { createPatch, OMIT_HEADERS } from 'diff'
import { useState } from 'preact/hooks'
import { Diff } from './diff.js'
import { Markdown } from './markdown.js'

const MAX_COMPARE_MS = 1000

export function Plan({ text, previous, about }: { text: string; previous?: string; about: string }) {
  const [shown, show] = useState('Plan')
  const forms = previous === undefined ? ['Plan', 'Source'] : ['Plan', 'What changed', 'Source']
  return (
    <>
      <div class="forms">
        {forms.map((form) => (
          <button key={form} aria-pressed={form === shown} onClick={() => show(form)}>
            {form}
          </button>
        ))}
      </div>
      <div key={shown} class="subject" tabIndex={0} role="group" aria-label="The plan">
        <p class="about muted">
          {previous !== undefined && <b class="warning">A new version. </b>}
          {about}
        </p>
        {shown === 'Plan' && <Rendered text={text} />}
        {shown === 'What changed' && <Changes before={previous ?? ''} after={text} />}
        {shown === 'Source' && <pre>{text}</pre>}
      </div>
    </>
  )
}

/** The paths and commands that it grants come first. They are not Markdown, which would eat a glob's stars. */
function Rendered({ text }: { text: string }) {
  const end = text.startsWith('Paths:') ? text.indexOf('\n\n') : -1
  return (
    <>
      {end > 0 && <pre class="granted">{text.slice(0, end)}</pre>}
      <Markdown text={text.slice(end + 1)} />
    </>
  )
}

function Changes({ before, after }: { before: string; after: string }) {
  if (before === after) return <p>Nothing has changed since the last version.</p>
  const options = { timeout: MAX_COMPARE_MS, context: 2, headerOptions: OMIT_HEADERS }
  const patch = createPatch('', `${before}\n`, `${after}\n`, undefined, undefined, options)
  return patch === undefined ? <p>Too much has changed to compare. Read it as a new plan.</p> : <Diff text={patch} />
}
