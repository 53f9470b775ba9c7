import { PACKAGE, testFile, type Job } from '../job.js'

export const csv: Job = {
  name: 'csv',
  goal: 'Importing contacts breaks on names such as "Smith, Jo". Make parseLine in src/csv.js read quoted fields. A field in double quotes may hold commas, and two double quotes inside it stand for one. Empty fields stay. A quote that is never closed throws a SyntaxError.',
  files: {
    'package.json': PACKAGE,
    'src/csv.js': `/** The fields of one line of CSV. */
export function parseLine(line) {
  return line.split(',')
}
`,
    'test/csv.test.js': testFile(
      `import { parseLine } from '../src/csv.js'`,
      `test('a quoted field may hold a comma', () => {
  assert.deepEqual(parseLine('1,"Smith, Jo",Leeds'), ['1', 'Smith, Jo', 'Leeds'])
})`,
    ),
  },
  solution: {
    'src/csv.js': `export function parseLine(line) {
  const fields = ['']
  let quoted = false
  for (let at = 0; at < line.length; at++) {
    if (quoted && line.startsWith('""', at)) fields[fields.length - 1] += line[at++]
    else if (line[at] === '"') quoted = !quoted
    else if (line[at] === ',' && !quoted) fields.push('')
    else fields[fields.length - 1] += line[at]
  }
  if (quoted) throw new SyntaxError('A quote is not closed')
  return fields
}
`,
  },
  modules: { csv: 'src/csv.js' },
  check: [
    ['csv.parseLine(\'1,"Smith, Jo",Leeds\')', ['1', 'Smith, Jo', 'Leeds']],
    ["csv.parseLine('a,,b,')", ['a', '', 'b', '']],
    ['csv.parseLine(\'"say ""hi""",x\')', ['say "hi"', 'x']],
    ['csv.parseLine(\'"",","\')', ['', ',']],
    ["thrown(() => csv.parseLine('a,\"b'))", 'SyntaxError'],
  ],
}
