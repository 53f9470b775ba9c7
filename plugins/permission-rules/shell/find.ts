import type { Effects } from './effects.js'
import { isListed, type Search } from './options.js'
import { TAKES_FILES } from './programs.js'

const FLAGS =
  '( ) ! -not -a -and -o -or -print -print0 -prune -quit -empty -depth -xdev -mount -readable -writable -executable -true -false -ls -daystart'
const WITH_TEXT =
  '-name -iname -path -ipath -wholename -regex -iregex -regextype -type -size -perm -user -group -links -maxdepth -mindepth -mtime -mmin -atime -amin -ctime -cmin -newermt -lname -printf'
const WITH_FILE = '-newer -anewer -cnewer -samefile'
export const RUNS = '-exec -execdir -ok -okdir'

/** The command after the `-exec` at `start`, and where the expression goes on. */
export function execAt(args: string[], start: number): { argv: string[]; end: number } {
  const found = args.findIndex(
    (arg, index) => index > start && (arg === ';' || (arg === '+' && args[index - 1] === '{}')),
  )
  const end = found < 0 ? args.length : found
  return { argv: args.slice(start + 1, end), end }
}

/** find has a language of its own. A primary that is not listed, such as `-delete`, is not harmless. */
export function readFind(args: string[], effectsOf: (argv: string[]) => Effects): Effects {
  const first = args.findIndex((arg) => /^[-(!]/.test(arg))
  const start = first < 0 ? args.length : first
  const folders = start > 0 ? args.slice(0, start) : ['.']
  const [names, searches]: [string[], Search[]] = [[...folders], []]
  const found: Search[] = folders.map((folder) => ({ folder, hidden: true, ignored: true, ...filtersOf(args) }))
  let harmless = true
  for (let index = start; index < args.length; index++) {
    const arg = args[index] ?? ''
    if (isListed(WITH_TEXT, arg)) index++
    else if (isListed(WITH_FILE, arg)) names.push(args[++index] ?? '')
    else if (arg === '-exec') {
      const { argv, end } = execAt(args, index)
      const inner = effectsOf(argv)
      harmless &&=
        inner.harmless &&
        isListed(TAKES_FILES, argv[0] ?? '') &&
        argv.every((word) => word === '{}' || !word.includes('{}'))
      names.push(...inner.names)
      searches.push(
        ...found,
        ...inner.searches.map((search) => (search.folder === '{}' ? { ...search, folder: '.' } : search)),
      )
      index = end
    } else harmless &&= isListed(FLAGS, arg)
  }
  const isNamesOnly = !args.some((arg) => isListed('-printf -ls -exec', arg))
  return { harmless, names, searches, lists: isNamesOnly ? found : undefined }
}

/** Only tests before the first action narrow what it gets, and only if nothing negates them or offers another way. */
function filtersOf(args: string[]): Pick<Search, 'only' | 'links'> {
  const action = args.findIndex((arg) => isListed('-exec -print -print0', arg))
  const tests = action < 0 ? args : args.slice(0, action)
  const valueOf = (test: string): string | undefined => {
    const index = tests.indexOf(test)
    const isSure =
      index >= 0 && !isListed('! -not (', tests[index - 1] ?? '') && !args.some((arg) => isListed('-o -or (', arg))
    return isSure ? tests[index + 1] : undefined
  }
  const name = valueOf('-name')
  return { only: name === undefined ? [] : [name], links: valueOf('-type') !== 'f' }
}
