import { render } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { Banner, Header } from './header.js'
import { useView } from './host.js'
import { Workspace } from './workspace.js'

function Page() {
  const { view, link } = useView()
  const [member, openMember] = useState<string>()
  const canAct = link === 'live' && view?.team.running === true
  const waiting = canAct ? view.pending.filter(({ forLead }) => !forLead).length : 0
  const name = view?.team.name ?? 'swarm'
  useEffect(() => void (document.title = waiting ? `(${waiting}) ${name}` : name), [waiting, name])
  return (
    <>
      {view && <Header view={view} link={link} openMember={openMember} />}
      <Banner view={view} link={link} />
      {view && (
        <Workspace
          view={view}
          canAct={canAct}
          isStale={link !== 'live' && view.team.running}
          waiting={waiting}
          member={member}
          openMember={openMember}
        />
      )}
    </>
  )
}

render(<Page />, document.body)
