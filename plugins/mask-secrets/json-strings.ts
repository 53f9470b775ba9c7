/** Changes the strings in JSON, or in lines of it. Every other byte stays, since a line may be signed. */
export function mapJsonStrings(json: string, change: (text: string) => string): string {
  let [result, done] = ['', 0]
  for (let start = json.indexOf('"'); start >= 0;) {
    const end = closingQuote(json, start)
    if (end < 0) break
    const inner = json.slice(start + 1, end)
    const text = inner.includes('\\') ? (JSON.parse(json.slice(start, end + 1)) as string) : inner
    const changed = change(text)
    if (changed !== text) {
      result += json.slice(done, start) + JSON.stringify(changed)
      done = end + 1
    }
    start = json.indexOf('"', end + 1)
  }
  return result + json.slice(done)
}

function closingQuote(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let slashes = 0
    while (json[at - 1 - slashes] === '\\') slashes++
    if (slashes % 2 === 0) return at
  }
  return -1
}
