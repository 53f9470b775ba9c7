// Whether a script for sed or awk only prints. Each knows a safe part of its language, and refuses the rest.

// A bracket that holds the delimiter or a backslash ends at different places in different seds.
const pattern = (delimiter: string): string =>
  String.raw`(?:\\.|\[\^?(?:\[:\w+:\]|(?!${delimiter})[^\][\\\n])+\]|(?!${delimiter})[^\\[\n])*`
const ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/${pattern('/')}/I?)`
const SUBSTITUTE = String.raw`s([/|#,:@!_])${pattern('\\1')}\1(?:\\.|(?!\1)[^\\\n])*\1[gpiImM\d]*`
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?: *, *${ADDRESS})? *)?(?:! *)?(?:\{|(?:[pPdDqQnNhHgGxl=}]|${SUBSTITUTE}) *(?=[;}\n]|$))`,
  'y',
)

export function isHarmlessSed(given: string): boolean {
  const script = given.trim().replace(/;$/, '')
  for (let at = 0; at < script.length; at = SED_COMMAND.lastIndex) {
    SED_COMMAND.lastIndex = at
    if (!SED_COMMAND.test(script)) return false
  }
  return true
}

/** Only `print` and `getline` take a file or a pipe, so a `>` or `|` before the first `print` is a comparison. */
export function isHarmlessAwk(script: string): boolean {
  const firstPrint = script.indexOf('print')
  return (
    !/system|getline|ENVIRON|ARG[VC]|SYMTAB|@|\\\n/.test(script) &&
    (firstPrint < 0 || !/[>|]/.test(script.slice(firstPrint)))
  )
}
