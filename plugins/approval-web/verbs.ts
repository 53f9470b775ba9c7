import { defineVerb } from '../../lib/verb/index.js'

export const webVerbs = [
  defineVerb({
    name: 'web',
    description: "Print the link to the running team's page",
    options: {},
    run: async (_, { host, print }) => print(atob(await (await host()).request<string>('web'))),
  }),
]
