import { readingProject } from './ours.mjs'
import { BIN, median } from './scratch.mjs'

export default function measure() {
  // With files of 1 KB, 500 steps need no compaction.
  const { project, run } = readingProject(1024)
  const growth = [1, 2, 3]
    .map(() => JSON.parse(run(20, 500).stderr))
    .map((at) => (at[500] - at[450]) / (at[100] - at[50]))
  return [
    ['CPU of steps 450 to 500, over steps 50 to 100', median(growth), 'x', 1.5],
    ['`swarm --help`, over `node -e 0`', project.timesBareNode([BIN, '--help']), 'x', 3],
  ]
}
