import { resolve } from 'node:path'
import { forEachChild, parse, type AndOr, type Command, type For, type Redirect, type SyntaxNode } from 'unbash'
import { messageOf, resolvePath, type FileSystem } from '../../../core/index.js'
import { addCommand, toPart, type Part, type Sink } from './command.js'
import type { Effects } from './effects.js'
import { isListed, type Search } from './options.js'
import { PUBLIC_VARIABLE } from './programs.js'
import { expand, type Arg, type Scope } from './words.js'

export interface Line {
  parts: Part[]
  /** Why the line can't be understood. */
  doubt?: string
}

const MAX_CHARS = 100_000
const MAX_PARTS = 2000
const MAX_FOLDERS = 8

// These add nothing to what they hold. Any other node, such as arithmetic, which can run what a variable holds, needs a rule.
const PLAIN =
  'Script CompoundList BraceGroup Redirected Time Negation Word Literal SingleQuoted DoubleQuoted AnsiCQuoted Glob BraceExpansion HereString HereDoc HereDocDelimiter HereDocBody FileDescriptor Assignment ArrayValue Default TestCommand TestLogical TestNot TestGroup'
const BRANCHING = 'If Elif Case CaseItem'
const ISOLATED = 'Subshell CommandExpansion ProcessSubstitution'

/** Finds every command that a bash line may run, and the files that each names. It runs nothing. */
export function readLine(source: string, fs: FileSystem, cwd: string, home: string | undefined): Line {
  const line: Line = { parts: [] }
  const scope: Scope = { fs, cwds: [cwd], variables: new Map(home ? [['HOME', home]] : []) }
  let [text, wrapped, showsVariables] = [source, false, true]
  const sink: Sink = {
    add(part) {
      if (line.parts.push(part) > MAX_PARTS) throw new Error(`It has more than ${MAX_PARTS} commands.`)
    },
    doubt: (why) => void (line.doubt ??= why),
    nested(inner) {
      const outer = { text, wrapped }
      text = inner
      wrapped = true
      isolated(() => visit(parse(inner)))
      text = outer.text
      wrapped = outer.wrapped
    },
  }
  const textOf = ({ pos, end }: { pos: number; end: number }): string => text.slice(pos, end)
  const children = (node: SyntaxNode): void => void forEachChild(node, (child) => void visit(child))
  const add = (shown: string, effects: Partial<Effects>, args: Arg[] = []): void =>
    sink.add(
      toPart(
        { text: shown, variables: [], args, wrapped, literal: false },
        { harmless: false, names: [], searches: [], ...effects },
        scope,
      ),
    )

  function isolated<T>(work: () => T): T {
    const { cwds } = scope
    const result = work()
    scope.cwds = cwds
    return result
  }

  function mayBeIn(folders: string[]): void {
    scope.cwds = [...new Set([...folders, ...scope.cwds])]
    if (scope.cwds.length > MAX_FOLDERS) throw new Error('It changes folder in too many ways.')
  }

  function visit(node: SyntaxNode): void {
    const before = scope.cwds
    if (node.type === 'Script' && node.errors?.[0]) sink.doubt(`It is not valid bash: ${node.errors[0].message}.`)
    if (node.type === 'HereDoc' && !node.closing) sink.doubt('A here-document has no end.')
    if (node.type === 'Script' && node.source !== undefined && node.source !== text) {
      const outer = text
      text = node.source
      children(node)
      text = outer
    } else if (node.type === 'Command') command(node)
    else if (node.type === 'Statement' && node.background) isolated(() => children(node))
    else if (node.type === 'Statement') children(node)
    else if (node.type === 'Pipeline' && node.commands.length > 1)
      node.commands.reduce<Search[] | undefined>(
        (fed, each) => isolated(() => (each.type === 'Command' ? command(each, fed) : void visit(each))),
        undefined,
      )
    else if (node.type === 'AndOr') chain(node)
    else if (node.type === 'For') loop(node)
    else if (node.type === 'Redirect') redirect(node)
    else if (node.type === 'TestUnary' && /^-[defrswxLhnz]$/.test(node.operator)) {
      const args = expand(node.operand, scope)
      const names = /[nz]/.test(node.operator) ? [] : args.map(({ value }) => value)
      add(textOf(node), { harmless: args.every(({ known }) => known), names })
      children(node)
    } else if (node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion') {
      if (
        showsVariables &&
        !PUBLIC_VARIABLE.test(node.text) &&
        !scope.variables.has(node.text.replace(/^\$\{?|\}$/g, ''))
      )
        add(node.text, {})
      children(node)
    } else if (isListed(ISOLATED, node.type)) {
      if ('script' in node && !node.script) sink.doubt('A substitution in it could not be parsed.')
      isolated(() => children(node))
    } else if (isListed(BRANCHING, node.type)) {
      forEachChild(node, (child) => {
        const folders = scope.cwds
        visit(child)
        mayBeIn(folders)
      })
    } else {
      const isPlain = node.type === 'Pipeline' || (node.type === 'TestBinary' && /^(==?|!=)$/.test(node.operator))
      if (!isPlain && !isListed(PLAIN, node.type)) add(textOf(node), {})
      children(node)
      if (node.type === 'While' || node.type === 'Function') mayBeIn(before)
    }
    // A `cd` does not run if its input can't be opened.
    if (
      (node.type === 'Command' || node.type === 'Redirected') &&
      node.redirects.some(({ operator }) => operator.startsWith('<'))
    )
      mayBeIn(before)
  }

  function command(node: Command, fed?: Search[]): Search[] | undefined {
    // A command that a rule allows may be given any variable. A harmless one must not print a private one.
    const outer = showsVariables
    forEachChild(node, (child) => {
      showsVariables = child.type !== 'Word' || [node.name, ...node.args].some((word) => word?.value === 'echo')
      visit(child)
    })
    showsVariables = outer
    const words = [...(node.name ? [node.name] : []), ...node.args]
    const args = words.flatMap((word): Arg[] => {
      if (word.type !== 'Word') return [{ value: word.text, known: false }]
      const isPipe = word.parts?.length === 1 && word.parts[0]?.type === 'ProcessSubstitution'
      return isPipe ? [{ value: '/dev/fd/63', known: true }] : expand(word, scope)
    })
    const variables = node.prefix.flatMap((item) => (item.type === 'Assignment' ? item.text : []))
    if (args.length + variables.length === 0) return undefined
    if (args[0]?.value === 'cd' && variables.length === 0) return void changeFolder(textOf(node), args)
    const literal = scope.cwds.every((each) => each === cwd) && args.every(({ known, isFile }) => known && !isFile)
    // Here a `<` would replace what the pipe feeds.
    const input = node.redirects.some(({ operator }) => operator.startsWith('<')) ? undefined : fed
    return addCommand({ text: textOf(node), variables, args, wrapped, literal, fed: input }, scope, sink)
  }

  function changeFolder(shown: string, args: Arg[]): void {
    const [, target = { value: home ?? '/', known: true }, extra] = args
    const isKnown = target.known && !extra && !target.value.startsWith('-')
    // bash drops `..` from the path as it is spelt, and tries the real path only if that fails.
    const spelt = scope.cwds.map((from) => resolve(from, target.value))
    add(shown, { harmless: isKnown, names: isKnown ? [target.value, ...spelt] : [] }, args)
    if (!isKnown) return
    if (spelt.every((path) => fs.existsSync(`${path}/.`) && fs.statSync(path).isDirectory()))
      scope.cwds = [...new Set(spelt)]
    else mayBeIn([...spelt, ...scope.cwds.map((from) => resolvePath(fs, from, target.value))])
  }

  function chain({ commands, operators }: AndOr): void {
    const seen: string[] = []
    for (const [index, each] of commands.entries()) {
      if (operators.slice(0, index).includes('||')) mayBeIn(seen)
      visit(each)
      seen.push(...scope.cwds)
    }
    mayBeIn(seen)
  }

  /** The body is read once for each value, so that `$file` is known in it. */
  function loop(node: For): void {
    for (const word of node.wordlist ?? []) visit(word)
    const values = node.wordlist?.flatMap((word) => expand(word, scope)) ?? []
    const { variables } = scope
    const isKnown =
      /^[a-z]\w*$/.test(node.name.text) &&
      !variables.has(node.name.text) &&
      values.length > 0 &&
      values.length <= 300 &&
      values.every(({ known }) => known)
    const names = values.filter(({ isFile }) => isFile).map(({ value }) => value)
    if (!isKnown || names.length > 0) add(`for ${node.name.text}`, { harmless: isKnown, names })
    for (const value of isKnown ? values : [undefined]) {
      const folders = scope.cwds
      if (value) scope.variables = new Map([...variables, [node.name.text, value.value]])
      visit(node.body)
      mayBeIn(folders)
    }
    scope.variables = variables
  }

  function redirect(node: Redirect): void {
    children(node)
    const targets = node.target ? expand(node.target, scope) : []
    const names = targets.map(({ value }) => value)
    const isKnown = targets.every(({ known }) => known)
    if (node.operator.endsWith('&') && /^(\d+|-)$/.test(names.join())) return
    if (names.join() === '/dev/null' || (node.operator !== '<' && /^\/dev\/std(out|err)$/.test(names.join()))) return
    add(textOf(node), node.operator === '<' ? { harmless: isKnown, names } : { exact: isKnown, writes: names })
  }

  try {
    if (source.length > MAX_CHARS) throw new Error(`It is longer than ${MAX_CHARS.toLocaleString('en')} characters.`)
    if (source.includes('\0')) throw new Error('It holds a NUL.')
    visit(parse(source))
  } catch (error) {
    sink.doubt(messageOf(error))
  }
  return line
}
