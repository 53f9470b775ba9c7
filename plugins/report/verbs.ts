import type { Verb } from '../../core/index.js'
import type { Sources } from '../../lib/report/sources.js'
import { defineVerb, flag, json } from '../../lib/verb/index.js'

export const reportVerbs = (sources: () => Promise<Sources>): Verb[] => [
  defineVerb({
    name: 'report',
    description: "Sum up the run, as Markdown that can be a pull request's body",
    positionals: { run: { description: 'The number of an earlier run' } },
    options: {
      json,
      list: flag('List the runs, with what each spent'),
      ended: { ...flag('Count the host as gone, for one that is about to exit'), hidden: true },
    },
    run: async (args, context) => (await import('./report-verb.js')).printReport(args, context, await sources()),
  }),
]
