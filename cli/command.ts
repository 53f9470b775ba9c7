import type { ArgumentsCamelCase, Argv, CommandModule } from 'yargs'

type Run<Args> = (args: ArgumentsCamelCase<Args>) => number | void | Promise<number | void>

/** A verb. Its code is loaded only if it is used, so that `--help` stays quick. What it returns is the exit code. */
export function command<Args>(
  usage: string,
  describe: string,
  builder: (yargs: Argv) => Argv<Args>,
): { runs(load: () => Promise<Run<Args>>): CommandModule } {
  const runs = (load: () => Promise<Run<Args>>): CommandModule => ({
    command: usage,
    describe,
    builder,
    async handler(args) {
      process.exitCode = (await (await load())(args as ArgumentsCamelCase<Args>)) ?? 0
    },
  })
  return { runs }
}

/** `_` holds the verb, then the words after `--`. */
export type Rest = { _: (string | number)[] }

/** A verb's last argument as one text. The words after `--` belong to it too. */
export const wordsOf = (words: string[] = [], { _ }: Rest): string => [...words, ..._.slice(1)].join(' ')

export const json = { type: 'boolean', describe: 'Print JSON' } as const
export const config = {
  type: 'string',
  requiresArg: true,
  describe: 'The config file. Default: the nearest swarm.config.ts',
} as const
export const text = (describe: string): { type: 'string'; requiresArg: true; describe: string } => ({
  type: 'string',
  requiresArg: true,
  describe,
})
