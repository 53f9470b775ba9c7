import { useMemo, useState } from 'preact/hooks'
import { filesOf, type FileDiff } from './diff-files.js'

// Past this many runs, the rest of a file is drawn without colour.
const MAX_RUNS = 4000
// Past this many characters, further files start closed.
const MAX_OPEN_CHARS = 200_000

/** Draws a unified diff, file by file. The first file always starts open. */
export function Diff({ text }: { text: string }) {
  return useMemo(() => {
    let size = 0
    const files = filesOf(text).map((file, index) => {
      for (const run of file.runs) size += run.text.length
      return <File key={`${index} ${file.name}`} file={file} startsOpen={index === 0 || size <= MAX_OPEN_CHARS} />
    })
    return <div class="diff">{files}</div>
  }, [text])
}

function File({ file: { name, added, removed, runs }, startsOpen }: { file: FileDiff; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen)
  const lines = (isOpen || !name) && runs.length > 0 && (
    <pre>
      {runs.slice(0, MAX_RUNS).map(({ kind, text }, index) => (
        <span key={index} class={kind}>
          {text}
        </span>
      ))}
      {runs.length > MAX_RUNS && <span>{runs.slice(MAX_RUNS).reduce((all, { text }) => all + text, '')}</span>}
    </pre>
  )
  if (!name) return lines
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{name}</code> <span class="plus">+{added}</span> <span class="minus">−{removed}</span>
      </summary>
      {lines}
    </details>
  )
}
