// The same work through `swarm up` and through each peer. With CHART=PATH, it also draws the CPU figures as an SVG.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { barChart } from './chart.mjs'
import { readingProject } from './ours.mjs'
import { median } from './scratch.mjs'

const [MEMBERS, STEPS, ROUNDS] = [50, 100, 3]
const PEERS = join(import.meta.dirname, 'peers')

function installPeers() {
  // npm writes this file last, so an interrupted install is done again.
  if (fs.existsSync(join(PEERS, 'node_modules/.package-lock.json'))) return
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', PEERS], {
    stdio: ['ignore', process.stderr, process.stderr],
  })
}

export default function measure() {
  installPeers()
  const { project, run } = readingProject()
  const peer = (name) => (members, steps) => project.node([join(PEERS, `${name}.mjs`), `${members}`, `${steps}`])
  const loops = [
    { label: 'swarmup', run },
    { label: 'LangGraph, delta checkpoints', run: peer('langgraph') },
    { label: 'pi-agent-core', run: peer('pi') },
    { label: 'AI SDK loop', run: peer('ai-sdk') },
    { label: 'Bare loop (the floor)', run: peer('floor') },
  ]

  // Taking turns spreads any other load on the machine over all of them.
  const rounds = Array.from({ length: ROUNDS }, () =>
    loops.map((loop) => ({ startMs: loop.run(MEMBERS, 0).cpuMs, ...loop.run(MEMBERS, STEPS) })),
  )
  const figures = loops.map(({ label }, n) => {
    const middle = (key) => median(rounds.map((round) => round[n][key]))
    return { label, stepMs: (middle('cpuMs') - middle('startMs')) / (MEMBERS * STEPS), peakMb: middle('peakMb') }
  })
  const [ours, langGraph, pi] = figures
  const size = `${MEMBERS} members x ${STEPS} steps`

  if (process.env.CHART) {
    const bars = figures
      .map((figure) => ({ label: figure.label, value: figure.stepMs, isMarked: figure === ours }))
      .toSorted((a, b) => a.value - b.value)
    fs.mkdirSync(dirname(process.env.CHART), { recursive: true })
    fs.writeFileSync(process.env.CHART, barChart(`CPU a step, ${size} (less is better)`, 'ms', bars))
  }
  return [
    ...figures.map(({ label, stepMs }) => [`CPU a step, ${size}, less start-up: ${label}`, stepMs, 'ms']),
    ...figures.map(({ label, peakMb }) => [`Peak memory, ${size}: ${label}`, peakMb, 'MB']),
    ['CPU a step, swarmup over LangGraph', ours.stepMs / langGraph.stepMs, 'x', 0.15],
    ['CPU a step, swarmup over pi-agent-core', ours.stepMs / pi.stepMs, 'x', 4],
  ]
}
