import type { RefObject } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'

const NEAR_END_PX = 8

export interface Follow {
  list: RefObject<HTMLOListElement | null>
  isFollowing: boolean
  /** To be called when the list scrolls. */
  note: () => void
  /** Stays where it is, since the reader has opened something. */
  hold: () => void
  resume: () => void
}

/** Keeps a list at its end until the reader leaves it. Then the row in sight holds still, whatever comes above or below. */
export function useFollow(): Follow {
  const list = useRef<HTMLOListElement>(null)
  const place = useRef<{ follows: boolean; top: number; row?: HTMLElement; rowTop: number }>({
    follows: true,
    top: 0,
    rowTop: 0,
  }).current
  const [, setFollowing] = useState(true)
  const follow = (follows: boolean): void => setFollowing((place.follows = follows))

  function note(): void {
    // A hidden list has no height, and no place to measure.
    if (!list.current?.clientHeight) return
    const { scrollTop, scrollHeight, clientHeight } = list.current
    if (scrollTop === place.top) return
    const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX
    if (isAtEnd || scrollTop < place.top) follow(isAtEnd)
    place.top = scrollTop
  }

  function settle(): void {
    const box = list.current
    if (!box?.clientHeight) return
    if (place.follows) box.scrollTop = box.scrollHeight
    else if (place.row?.isConnected && place.row.offsetTop !== place.rowTop)
      box.scrollTop += place.row.offsetTop - place.rowTop
    place.top = box.scrollTop
    place.row = undefined
  }

  // Measured before the rows change: a scroll's event comes a frame late, and not every browser anchors by itself.
  note()
  place.row = place.follows || !list.current?.clientHeight ? undefined : firstInSight(list.current)
  place.rowTop = place.row?.offsetTop ?? 0
  useLayoutEffect(settle)

  useLayoutEffect(() => {
    const sizes = new ResizeObserver(settle)
    if (list.current) sizes.observe(list.current)
    return () => sizes.disconnect()
  }, [])

  return { list, isFollowing: place.follows, note, hold: () => follow(false), resume: () => follow(true) }
}

const firstInSight = (box: HTMLElement): HTMLElement | undefined =>
  [...box.querySelectorAll<HTMLElement>(':scope > .item')].find((row) => row.offsetTop >= box.scrollTop)
