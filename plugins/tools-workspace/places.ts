// Few enough that `indexOf` stays quick on any file.
const OPENING_CHARS = 16

/** Knuth-Morris-Pratt, since `indexOf` can take minutes to miss a long text in a repetitive file. */
export function placesOf(wanted: string, text: string, most: number): number[] {
  const borders = new Uint32Array(wanted.length + 1)
  function extend(matched: number, code: number): number {
    while (matched > 0 && wanted.charCodeAt(matched) !== code) matched = borders[matched] ?? 0
    return wanted.charCodeAt(matched) === code ? matched + 1 : 0
  }
  for (let at = 1; at < wanted.length; at++) borders[at + 1] = extend(borders[at] ?? 0, wanted.charCodeAt(at))
  const opening = wanted.slice(0, OPENING_CHARS)
  const places: number[] = []
  for (let at = 0, matched = 0; at < text.length && places.length < most; at++) {
    if (matched === 0) at = text.indexOf(opening, at)
    if (at < 0) break
    matched = extend(matched, text.charCodeAt(at))
    if (matched < wanted.length) continue
    places.push(at + 1 - matched)
    matched = 0
  }
  return places
}

/** The line, from 1, of each place in a text. Places must come in order. */
export function lineNumbers(text: string, places: number[]): number[] {
  let [at, line] = [0, 1]
  return places.map((place) => {
    for (; at < place; at++) if (text.charCodeAt(at) === 10) line++
    return line
  })
}
