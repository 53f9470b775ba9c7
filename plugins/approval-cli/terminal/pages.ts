import { messageOf } from '../../../core/index.js'
import type { Item } from '../../../lib/view/shape.js'
import { plain } from './page-items.js'
import { reportItems } from './report.js'
import type { Source } from './source.js'
import { taskItems } from './tasks.js'
import { reusing, type Page, type View } from './view.js'

/** It follows the board while it is open. */
export function showTasks(view: View): void {
  let items: Item[] = []
  view.page = {
    title: 'Tasks',
    top: 0,
    get items() {
      return (items = reusing(items, taskItems(view.team.board)))
    },
  }
}

export const showReport = (view: View, source: Source): Promise<void> =>
  show(view, 'Report', async () => reportItems(await source.report()))

export const showDiff = (view: View, source: Source, task?: string): Promise<void> =>
  show(view, task ? `What task ${task} landed` : 'Landed, and not merged', async () => {
    const { diff, isCut } = await source.diff(task)
    if (!diff) return [plain(task ? 'It changed no file.' : 'Nothing awaits merging.', 'quiet')]
    const warning = isCut ? 'This is only the start of a long diff. `swarm diff` prints all of it.' : ''
    return [{ ...plain(warning, 'warning'), diff }]
  })

/** The page opens at once, so one that the user has left by the time it is read does not come back. */
async function show(view: View, title: string, read: () => Promise<Item[]>): Promise<void> {
  const page: Page = (view.page = { title, top: 0, items: [plain('Reading…', 'quiet')] })
  try {
    page.items = await read()
  } catch (error) {
    page.items = [plain(messageOf(error), 'failure')]
  }
}
