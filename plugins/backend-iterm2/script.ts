/** A new pane splits the first of `beside` that exists and has room. Failing that, it gets a tab in the window of one of `near`. */
export interface OpenRequest {
  verb: 'open'
  command: string
  name: string
  beside: { id: string; isVertical: boolean }[]
  near: string[]
}

export type ScriptRequest = OpenRequest | { verb: 'check' } | { verb: 'close'; id: string }

/** JavaScript for Automation. Its one argument is a `ScriptRequest` as JSON, so no data is ever part of its text. */
export const SCRIPT = `
function run(argv) {
  const request = JSON.parse(argv[0])
  const app = Application('com.googlecode.iterm2')
  // Any other question would launch it.
  if (!app.running()) throw new Error('Not running (-600)')

  const found = new Map()
  for (const window of app.windows())
    for (const tab of unlessGone(() => window.tabs()) || [])
      for (const session of unlessGone(() => tab.sessions()) || [])
        unlessGone(() => found.set(session.id(), { window, session }))

  if (request.verb === 'close' && found.has(request.id)) unlessGone(() => found.get(request.id).session.close())
  return JSON.stringify(request.verb === 'open' ? open(app, found, request) : {})
}

function open(app, found, { command, name, beside, near }) {
  const named = (session, isSplit) => {
    const id = session.id()
    unlessGone(() => (session.name = name))
    return { id, isSplit }
  }
  for (const { id, isVertical } of beside.filter((place) => found.has(place.id))) {
    const { session } = found.get(id)
    const made = unlessGone(() =>
      isVertical
        ? session.splitVerticallyWithDefaultProfile({ command })
        : session.splitHorizontallyWithDefaultProfile({ command }),
    )
    if (made) return named(made, true)
  }
  const neighbour = near.map((id) => found.get(id)).find(Boolean)
  if (!neighbour) return named(app.createWindowWithDefaultProfile({ command }).currentSession(), false)
  const shown = neighbour.window.currentTab()
  const made = named(neighbour.window.createTabWithDefaultProfile({ command }).currentSession(), false)
  unlessGone(() => shown.select())
  return made
}

// A pane closes by itself when its program ends, which may be at any moment.
function unlessGone(act) {
  try {
    return act()
  } catch (error) {
    if (error.errorNumber !== -1728) throw error
  }
}
`
