import type { Tmux } from './tmux.js'

interface PaneInfo {
  id: string
  window: string
  width: number
  height: number
  windowWidth: number
  windowHeight: number
}

const [MIN_COLUMNS, MIN_ROWS] = [39, 7]
const MAX_PER_WINDOW = 9
const PRINT_ID = ['-d', '-P', '-F', '#{pane_id}']

export interface Layout {
  /** Runs `argv` in a new pane, and returns its id. */
  open(argv: string[]): Promise<string>
  close(id: string): Promise<void>
  /** One of our panes, if any is open. */
  any(): Promise<string | undefined>
}

/**
 * Places our panes. Beside the user's pane they share one column, which is cut from that pane alone.
 * Others go to windows of our own, and only those are ever laid out anew. Everything is addressed by id, since numbering varies.
 */
export function createLayout(tmux: Tmux, team: string, userPane: string | undefined): Layout {
  const ours = new Set<string>()
  const windows = new Set<string>()
  // A server that was started anew gives out the same ids again.
  const mark = `${process.pid}-${Date.now()}`
  const FORMAT =
    '#{pane_id} #{window_id} #{pane_width} #{pane_height} #{window_width} #{window_height} #{session_id} #{@swarm_host}'

  async function list(): Promise<(PaneInfo & { session: string })[]> {
    const rows = (await tmux('list-panes', '-a', '-F', FORMAT).catch(() => '')).split('\n').map((row) => row.split(' '))
    const panes = rows.filter(([id, , , , , , , host]) => host === mark || (id && id === userPane))
    ours.clear()
    for (const [id = ''] of panes) if (id !== userPane) ours.add(id)
    return panes.map(([id = '', window = '', width, height, windowWidth, windowHeight, session = '']) => ({
      id,
      window,
      session,
      width: Number(width),
      height: Number(height),
      windowWidth: Number(windowWidth),
      windowHeight: Number(windowHeight),
    }))
  }

  async function place(argv: string[]): Promise<string> {
    const panes = await list()
    const user = panes.find(({ id }) => id === userPane)
    const split = (direction: string, { id }: PaneInfo): Promise<string> =>
      tmux('split-window', direction, '-t', id, ...PRINT_ID, '--', ...argv)
    const [tallest] = panes
      .filter((pane) => pane !== user && pane.window === user?.window)
      .toSorted((a, b) => b.height - a.height)
    if (user && !tallest && user.width > 2 * MIN_COLUMNS && user.height >= MIN_ROWS) return split('-h', user)
    if (tallest && tallest.height > 2 * MIN_ROWS) return split('-v', tallest)

    for (const window of windows) {
      const inside = panes
        .filter((pane) => pane.window === window && pane !== user)
        .toSorted((a, b) => b.height - a.height)
      const [first] = inside
      if (!first) windows.delete(window)
      if (!first || inside.length >= capacity(first)) continue
      const id = await split('-v', first)
      await tmux('select-layout', '-t', window, 'tiled').catch(() => {})
      return id
    }
    const session = (user ?? panes[0])?.session
    const title = ['-n', `swarm-${team}`, ...PRINT_ID.slice(0, -1), '#{pane_id} #{window_id}', '--', ...argv]
    const made = session
      ? await tmux('new-window', '-t', `${session}:`, ...title)
      : await tmux(
          'new-session',
          '-x',
          '200',
          '-y',
          '50',
          ...title,
          ';',
          'set',
          'destroy-unattached',
          'off',
          ';',
          'set',
          '-s',
          'exit-unattached',
          'off',
        )
    const [id = '', window = ''] = made.split(' ')
    windows.add(window)
    const border = '#[fg=#{@swarm_color},bold] #{pane_title} #[default]'
    await tmux(
      'set',
      '-w',
      '-t',
      window,
      'pane-border-status',
      'top',
      ';',
      'set',
      '-w',
      '-t',
      window,
      'pane-border-format',
      border,
    ).catch(() => {})
    return id
  }

  return {
    async open(argv) {
      // The pane that was to be split may just have ended, and with the last one so does the server.
      const id = await place(argv).catch(() => place(argv))
      // A worker that exits at once leaves no pane to mark. The host learns of that from its launcher.
      await tmux('set', '-p', '-t', id, '@swarm_host', mark, ';', 'set', '-p', '-t', id, 'remain-on-exit', 'off').catch(
        () => {},
      )
      return id
    },
    async close(id) {
      await list()
      if (ours.has(id)) await tmux('kill-pane', '-t', id).catch(() => {})
    },
    any: async () => (await list()).find(({ id }) => id !== userPane)?.id,
  }
}

const capacity = ({ windowWidth, windowHeight }: PaneInfo): number => {
  const side = Math.min(Math.floor(windowWidth / MIN_COLUMNS), Math.floor(windowHeight / MIN_ROWS))
  return Math.min(MAX_PER_WINDOW, Math.max(1, side * side))
}
