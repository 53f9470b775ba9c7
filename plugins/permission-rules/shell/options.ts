/** What is known of a program. Lists of options are separated by spaces. */
export interface Program {
  /** Options whose value is no file. */
  text?: string
  /** Options whose value is a file that is read. */
  files?: string
  /** Options that write, run something, follow links or reach the network. */
  unsafe?: string
  /** If set, no option but these, `text` and `files` is harmless. */
  only?: string
  /** It is harmless only with one of these options. */
  needs?: string
  /** With operands, it is harmless only with one of these options. */
  listsWith?: string
  /** Operands are files, unless this says that they are text. */
  operands?: 'text'
  /** The first operand is a pattern or script, unless one of these options gives that. */
  script?: string
  /** Further operands are written. */
  maxOperands?: number
  /** The first operand is one of these. Any other is not harmless. */
  verbs?: Record<string, Program>
  /** It does not split arguments as getopt does, so it is harmless only if no argument matches this. */
  misread?: RegExp
  /** Its options end at the first operand. */
  optionsFirst?: boolean
  /** It reads options after operands on every system. Any other program may be BSD's, which does not. */
  optionsAnywhere?: boolean
  isHarmless?(parsed: Parsed): boolean
  /** Set if it reads the files inside the folders that it is given. */
  search?(parsed: Parsed): Omit<Search, 'folder'> | undefined
}

export interface Search {
  folder: string
  hidden: boolean
  ignored: boolean
  /** It follows links to files. */
  links?: boolean
  /** Globs of the names that it reads, leaves out, and does not enter. */
  only?: string[]
  except?: string[]
  exceptFolders?: string[]
}

export interface Parsed {
  options: { name: string; value?: string; isWhole?: boolean }[]
  operands: string[]
  /** The pattern or script operand. */
  script?: string
}

const sets = new Map<string, Set<string>>()

export function isListed(list: string | undefined, name: string): boolean {
  if (!list) return false
  if (!sets.has(list)) sets.set(list, new Set(list.split(/\s+/)))
  return sets.get(list)?.has(name) ?? false
}

/** Many programs take any start of a long option for the whole. */
export const has = ({ options }: Parsed, list = ''): boolean =>
  options.some(
    ({ name, isWhole }) =>
      isListed(list, name) || (!isWhole && name.startsWith('--') && ` ${list}`.includes(` ${name}`)),
  )

export const valuesOf = ({ options }: Parsed, list: string): string[] =>
  options.flatMap(({ name, value }) => (isListed(list, name) ? (value ?? []) : []))

/** Splits arguments as getopt does. With `stopsAtOperand`, the first operand and all after it are operands. */
export function parseArgs(
  args: string[],
  program: Program,
  stopsAtOperand = Boolean(program.verbs ?? program.optionsFirst),
): Parsed {
  const parsed: Parsed = { options: [], operands: [] }
  const takesValue = (name: string): boolean => isListed(program.text, name) || isListed(program.files, name)
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? ''
    if (arg === '--' || (stopsAtOperand && !/^-./.test(arg))) {
      parsed.operands.push(...args.slice(arg === '--' ? index + 1 : index))
      break
    }
    if (arg.startsWith('--')) {
      const [name = '', ...value] = arg.split('=')
      parsed.options.push({
        name,
        isWhole: takesValue(name),
        value: value.length > 0 ? value.join('=') : takesValue(name) ? args[++index] : undefined,
      })
    } else if (/^-./.test(arg)) {
      for (let at = 1; at < arg.length; at++) {
        const name = `-${arg[at]}`
        parsed.options.push({ name, value: takesValue(name) ? arg.slice(at + 1) || args[++index] : undefined })
        if (takesValue(name)) break
      }
    } else parsed.operands.push(arg)
  }
  if (program.script !== undefined && !has(parsed, program.script)) parsed.script = parsed.operands.shift()
  return parsed
}
