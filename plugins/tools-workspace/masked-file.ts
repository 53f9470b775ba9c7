import type { Swarm } from '../../core/index.js'
import { MARKS, maskedValues } from '../../lib/services/marks.js'
import type { Edit } from './edit-input.js'

/** A file as its member sees it. Values come from the file itself, so none is kept, and none can reach another file. */
interface MaskedFile {
  text: string
  /** An edit that names a real value, as a member may who wrote it, made to fit `text`. */
  fit(edit: Edit): Edit
  /** The file's new text with its own values back. Throws if that would lose one by mistake, or lay one open. */
  restore(text: string): string
  /** What to tell the member of the marks that are left in the text as it was written. */
  noteOn(written: string): string
}

export function maskedFile(swarm: Swarm, file: string, before: string): MaskedFile {
  const open = swarm.use(maskedValues)
  if (!open) return { text: before, fit: (edit) => edit, restore: (text) => text, noteOn: () => '' }
  const { text, values } = open(before)
  const literal = new Set(before.match(MARKS))
  const strayIn = (written: string): string | undefined => written.match(MARKS)?.find((mark) => !literal.has(mark))
  const refused = (why: string): Error => new Error(`${file} was not changed: ${why}`)

  return {
    text,
    fit(edit) {
      if (text.includes(edit.old_string)) return edit
      const old_string = [...values].reduce((rest, [mark, value]) => rest.replaceAll(value, mark), edit.old_string)
      return { ...edit, old_string }
    },
    restore(changed) {
      if (values.size === 0) return changed
      const restored = changed.replace(MARKS, (mark) => values.get(mark) ?? mark)
      const kept = new Set(changed.match(MARKS))
      const damaged = /\[masked-(?![\da-f]{12}\])/
      const isWrong = strayIn(restored) !== undefined || (damaged.test(changed) && !damaged.test(before))
      if (isWrong && [...values.keys()].some((mark) => !kept.has(mark)))
        throw refused(
          'a credential would be lost to a mark that is not its own. Read the file, and copy marks exactly.',
        )
      const [was, now] = [countMarks(changed), countMarks(open(restored).text)]
      for (const mark of values.keys())
        if ((now.get(mark) ?? 0) < (was.get(mark) ?? 0))
          throw refused(`${mark} stands for a credential that would not be recognised there. Keep the text around it.`)
      return restored
    },
    noteOn(written) {
      const mark = strayIn(written)
      return mark
        ? ` ${mark} was written as it is, not as the credential: only the file that holds one gets it back. To copy or move such a file, use cp or mv.`
        : ''
    },
  }
}

function countMarks(text: string): Map<string, number> {
  const counts = new Map<string, number>()
  for (const mark of text.match(MARKS) ?? []) counts.set(mark, (counts.get(mark) ?? 0) + 1)
  return counts
}
