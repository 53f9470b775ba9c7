import { useRef } from 'preact/hooks'
import { Composer } from './composer.js'
import { useFollow } from './follow.js'
import { Items } from './item.js'
import { joinItems } from './join-items.js'
import type { PanelProps } from './panel.js'

const MAX_HELD = 2000

export function Feed({ view: { feed, members }, canAct, openMember }: PanelProps) {
  const follow = useFollow()
  // The host keeps only the latest items. One that is being read must not go with the rest.
  const held = useRef(feed)
  held.current = follow.isFollowing ? feed : joinItems(held.current, feed).slice(0, MAX_HELD)
  return (
    <>
      <Items label="Feed" items={held.current} members={members} follow={follow} openMember={openMember}>
        {feed.length === 0 && 'Nothing has happened yet.'}
      </Items>
      <Composer members={members} canAct={canAct} onSent={follow.resume} />
    </>
  )
}
