import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'

interface Props<Entry> {
  of: Entry[]
  first: number
  class?: string
  children: (entry: Entry) => ComponentChildren
}

/** A list that draws its `first` entries, and the rest when asked. The child draws an `li`. */
export function Some<Entry>({ of, first, class: name, children: draw }: Props<Entry>) {
  const [isWhole, setWhole] = useState(false)
  // A button in place of one entry would save nothing.
  const shown = isWhole || of.length <= first + 1 ? of : of.slice(0, first)
  return (
    <ul class={name}>
      {shown.map(draw)}
      {shown.length < of.length && (
        <li>
          <button class="textual" onClick={() => setWhole(true)}>
            Show {of.length - shown.length} more
          </button>
        </li>
      )}
    </ul>
  )
}
