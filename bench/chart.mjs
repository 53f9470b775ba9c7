const [WIDTH, TOP, ROW, LEFT, LONGEST] = [640, 48, 30, 216, 340]

/**
 * An SVG of horizontal bars, each `{ label, value, isMarked }`. Text goes in as markup.
 * It has its own background, because an image cannot tell the theme of the page that shows it.
 */
export function barChart(title, unit, bars) {
  const height = TOP + bars.length * ROW + 10
  const most = Math.max(...bars.map(({ value }) => value))
  const rows = bars.map(({ label, value, isMarked }, n) => {
    const length = Math.max(1, Math.round((value / most) * LONGEST))
    return `  <g transform="translate(${LEFT} ${TOP + n * ROW})" font-weight="${isMarked ? 700 : 400}">
    <text x="-10" y="15" text-anchor="end">${label}</text>
    <rect width="${length}" height="20" rx="2" fill="${isMarked ? '#0969da' : '#8c959f'}"/>
    <text x="${length + 8}" y="15">${value.toFixed(2)} ${unit}</text>
  </g>`
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="14" fill="#1f2328">
  <title>${title}</title>
  <rect width="${WIDTH}" height="${height}" rx="8" fill="#f6f8fa"/>
  <text x="20" y="29" font-weight="700">${title}</text>
${rows.join('\n')}
</svg>
`
}
