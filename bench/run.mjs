// Runs bench/*.bench.mjs, or those named. Each exports a function that gives rows: [what, figure, unit, goal].
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'

const wanted = process.argv.slice(2)
const names = readdirSync(import.meta.dirname).flatMap((file) => /^(.*)\.bench\.mjs$/.exec(file)?.[1] ?? [])
const unknown = wanted.filter((name) => !names.includes(name))
if (unknown.length > 0) throw new Error(`No benchmark is named ${unknown}. There are: ${names.join(', ')}.`)

console.log(
  `Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}\n\n| What | Figure | Goal |\n|---|---|---|`,
)
for (const name of wanted.length > 0 ? wanted : names) {
  const { default: measure } = await import(`./${name}.bench.mjs`)
  for (const [what, figure, unit, goal] of await measure()) {
    const verdict = goal === undefined ? '' : `${goal} ${unit}${figure <= goal ? '' : ', MISSED'}`
    console.log(`| ${what} | ${Number(figure.toPrecision(3))} ${unit} | ${verdict} |`)
  }
}
process.exit()
