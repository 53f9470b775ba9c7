import { basename } from 'node:path'
import { execAt, RUNS } from './find.js'
import { has, isListed, parseArgs, valuesOf, type Program } from './options.js'

interface Wrapper extends Program {
  /** Operands before the command. */
  skip?: number
  /** Its operands are a shell line. */
  isLine?: boolean
}

/** Programs that run another. One with `only` adds nothing to its command, while it keeps to those options. */
const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    timeout: { text: '-s -k --signal --kill-after', only: '--foreground --preserve-status', skip: 1 },
    nice: { text: '-n', only: '-' },
    stdbuf: { text: '-i -o -e', only: '-' },
    command: { only: '-' },
    xargs: { text: '-n -P -L -I -d -s -E -a' },
    env: { text: '-u --unset -C --chdir -S --split-string' },
    sudo: { text: '-u -g -h -p -C -D -R -T -U --user --group' },
    doas: { text: '-u' },
    exec: { text: '-a' },
    time: { text: '-f -o' },
    ionice: { text: '-c -n' },
    npx: { text: '-p --package -c --call' },
    strace: { text: '-e -o -p -s' },
    flock: { text: '-w -E', skip: 1 },
    chroot: { skip: 1 },
    taskset: { skip: 1 },
    ...Object.fromEntries(
      'nohup setsid builtin busybox bunx uvx unbuffer caffeinate'.split(' ').map((name) => [name, {}]),
    ),
    ...Object.fromEntries('eval trap parallel'.split(' ').map((name) => [name, { isLine: true }])),
    watch: { text: '-n --interval', isLine: true },
  } satisfies Record<string, Wrapper>),
)
const RUNNERS = 'npm:exec pnpm:exec pnpm:dlx yarn:exec yarn:dlx uv:run poetry:run pipenv:run bundle:exec'
const SHELLS = 'sh bash zsh dash ksh ash fish su'

export interface Wrapped {
  commands: string[][]
  /** Shell lines that it runs. */
  lines: string[]
  /** It does nothing but run its command. */
  isTransparent?: boolean
  /** It runs whatever its stdin holds. */
  readsStdin?: boolean
}

/** What a command runs in its turn, if it is a wrapper. */
export function unwrap([program = '', ...args]: string[]): Wrapped | undefined {
  const name = basename(program)
  if (name === 'find')
    return {
      commands: args.flatMap((arg, index) => (isListed(RUNS, arg) ? [execAt(args, index).argv] : [])),
      lines: [],
    }
  if (isListed(RUNNERS, `${name}:${args[0]}`))
    return { commands: [parseArgs(args.slice(1), {}, true).operands], lines: [] }
  if (isListed(SHELLS, name)) {
    const parsed = parseArgs(args, { text: '-o -O' }, name !== 'su')
    if (has(parsed, '-c')) return { commands: [], lines: parsed.operands.slice(0, name === 'su' ? 2 : 1) }
    return {
      commands: [],
      lines: [],
      readsStdin: has(parsed, '-s') || (parsed.operands.length === 0 && !has(parsed, '--version')),
    }
  }
  const wrapper = WRAPPERS.get(name)
  if (!wrapper) return undefined
  const parsed = parseArgs(args, wrapper, true)
  if (name === 'command' && has(parsed, '-v -V')) return undefined
  const rest = parsed.operands.slice(wrapper.skip)
  if (wrapper.isLine) return { commands: [], lines: [rest.join(' ')] }
  const argv = rest.slice(
    Math.max(
      0,
      rest.findIndex((word) => !/^\w+=/.test(word)),
    ),
  )
  const isTransparent =
    name === program &&
    argv.length === rest.length &&
    Boolean(wrapper.only) &&
    parsed.options.every((option) => isListed(wrapper.only, option.name) || isListed(wrapper.text, option.name))
  const lines = name === 'env' || name === 'npx' ? valuesOf(parsed, '-S --split-string -c --call') : []
  return { commands: argv.length > 0 ? [argv] : [], lines, isTransparent }
}
