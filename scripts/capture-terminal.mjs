// Makes docs/images/terminal.svg from a real `swarm up` in tmux. Only the model is scripted.
// Usage: node scripts/capture-terminal.mjs [FILE [MEMBERS [KEY…]]]
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import stringWidth from 'string-width'
import { BIN } from '../bench/scratch.mjs'
import { GOAL, sceneProject } from './scene.mjs'

const [file = 'docs/images/terminal.svg', members = '50', ...keys] = process.argv.slice(2)
const [COLUMNS, ROWS, CELL, LINE, PAD] = [100, 30, 8.4, 19, 14]
const PALETTE = { 31: '#f47067', 32: '#6bc46d', 33: '#daaa3f', 34: '#6cb6ff', 35: '#dcbdfb', 36: '#56d4dd' }

const project = sceneProject({ members: Number(members) })
const tmux = (...args) =>
  execFileSync('tmux', ['-L', 'capture', ...args], { cwd: project.dir, env: project.env, encoding: 'utf8' })

tmux('new-session', '-d', '-x', `${COLUMNS}`, '-y', `${ROWS}`, process.execPath, BIN, 'up', GOAL)
try {
  for (let tries = 0; !tmux('capture-pane', '-p').includes('3 to answer'); tries++) {
    if (tries === 100) throw new Error(`No request came:\n${tmux('capture-pane', '-p')}`)
    await sleep(200)
  }
  tmux('send-keys', ...(keys.length > 0 ? keys : ['@rollout-planner start with refunds']))
  await sleep(1500)
  writeFileSync(file, svgOf(tmux('capture-pane', '-pe')))
} finally {
  project.swarm('down')
}

function svgOf(capture) {
  let style = {}
  const texts = capture.split('\n').flatMap((row, index) => {
    let column = 0
    return row.split(/(\x1b\[[\d;]*m)/).flatMap((part) => {
      if (part.startsWith('\x1b')) style = restyled(style, part.slice(2, -1))
      if (part.startsWith('\x1b')) return []
      const [x, width] = [PAD + column * CELL, stringWidth(part) * CELL].map((pixels) => pixels.toFixed(1))
      column += stringWidth(part)
      const look = Object.entries(style).map(([key, value]) => ` ${key}="${value}"`)
      const text = part.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll(' ', '\u00a0')
      return part.trim()
        ? `<text x="${x}" y="${PAD + (index + 0.75) * LINE}" textLength="${width}"${look.join('')}>${text}</text>`
        : []
    })
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${COLUMNS * CELL + 2 * PAD}" height="${ROWS * LINE + 2 * PAD}" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14" fill="#d1d7e0">
<rect width="100%" height="100%" rx="8" fill="#1c2128"/>\n${texts.join('\n')}\n</svg>\n`
}

/** One of the 6 x 6 x 6 colours of a 256-colour terminal. */
function cubeColor(index) {
  const levels = [36, 6, 1].map((step) => Math.floor(index / step) % 6)
  return `rgb(${levels.map((level) => level && 55 + 40 * level)})`
}

function restyled(style, codes) {
  if (codes.startsWith('38;5;')) return { ...style, fill: cubeColor(codes.slice(5) - 16) }
  return codes.split(';').reduce(({ fill, ...rest }, code) => {
    if (code === '0') return {}
    const color = code === '39' ? undefined : (PALETTE[code] ?? fill)
    return { ...rest, ...(color && { fill: color }), ...{ 1: { 'font-weight': 'bold' }, 2: { opacity: 0.6 } }[code] }
  }, style)
}
