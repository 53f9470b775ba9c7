import { isLiteral, isMasked, isOpaque } from './values.js'

// Each repeat here is bounded, or starts only where its run of characters does. That keeps a scan linear.
export const TOKENS: Record<string, RegExp> = {
  'Anthropic key': /(?<![\w-])sk-ant-[a-z]{3,8}\d\d-[\w-]{32,256}/g,
  'OpenAI key': /(?<![\w-])sk-(?:proj|svcacct|admin)-[\w-]{40,256}/g,
  'GitLab token': /(?<![\w-])gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20,256}/g,
  'Stripe key': /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{20,256}/g,
  'Google API key': /(?<![\w-])AIza[\w-]{35}(?![\w-])/g,
  'JSON Web Token': /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{16}/g,
  'private key':
    /-----BEGIN [A-Z ]{0,16}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!-)){0,200}?(?<![A-Za-z\d+/])[A-Za-z\d+/]{40}/g,
}

const NAME = String.raw`(?:pass(?:word|wd|phrase)|(?<=_)(?:pass|pwd|auth)|secret|token|(?:api|access|secret|private|auth|signing|encryption|account|master)[_-]?key(?:_base)?)`
const QUOTED = String.raw`\\?["']([^\s"'\\,;)][^\n"']{0,255})`
const BARE = String.raw`([^\s"'\\;&|,)=][^\s"';&|,]{0,255})`
const VALUE = `(?:${QUOTED}|${BARE})`
// The words between a program and one of its options.
const WORDS = String.raw`\b[^\n;|]{0,500}?[ \t]`

const isPhrase = (value: string): boolean => /^[\p{L}.,:!?]+ [\p{L} .,:!?]*$/u.test(value)
const isCode = (value: string): boolean => /^[a-z_]+[.([][a-z_.()[\]]*$/i.test(value)
const isGiven = (value: string): boolean => value.length >= 3 && isLiteral(value) && !isPhrase(value) && !isCode(value)

/** What stands before a value marks it as a credential. The value is the one group that matched. */
const LABELLED: [kind: string, pattern: string, isSecret: (value: string) => boolean, flags?: string][] = [
  ['password in a URL', String.raw`://[^\s:/@]{0,128}:([^\s/@]{1,256}(?:@[^\s/@"',]{1,64}){0,4})@[\w[]`, isLiteral],
  [
    'authorization header',
    String.raw`authorization["']?[:=] {0,4}["']?(?:bearer|basic|token|bot|apikey) {1,4}${BARE}`,
    isGiven,
  ],
  ['authorization header', String.raw`(?:\bbearer |authorization["']?: {0,4}["']?)([\w.~+/=-]{16,256})`, isOpaque],
  ['password or token', String.raw`${NAME}=${VALUE}`, isGiven],
  ['password or token', String.raw`${NAME}\\?["']?[ \t]{0,16}(?::=|=>|[:=])[ \t]{1,16}${QUOTED}`, isGiven],
  ['password or token', String.raw`${NAME}\\?["']:${QUOTED}`, isGiven],
  ['password or token', String.raw`${NAME}[ \t]{0,16}[:=][ \t]{0,16}${BARE}`, isOpaque],
  [
    'password or token',
    String.raw`(?:PASSWORD|SECRET|TOKEN)=([^\s"'\\;&|=,]{1,128},[^\s"';&|=]{1,128})(?!\S)`,
    isGiven,
    'g',
  ],
  [
    'password or token',
    String.raw`(?<!PUBLIC|PUBLISHABLE)_KEY=["']?((?:base64:)?[A-Za-z\d+/]{20,256}={0,2})(?![\w.-])`,
    isOpaque,
    'g',
  ],
  ['password or token', String.raw`<[\w:-]{0,24}?${NAME}>([^\s<]{1,256})</`, isOpaque],
  ['password or token', String.raw`--[a-z-]{0,24}${NAME} {1,4}["']?(?!-)${BARE}`, isOpaque],
  [
    'password on a command line',
    String.raw`\bcurl${WORDS}(?:-[a-zA-Z]{0,6}[uU] {0,4}|--(?:proxy-)?user[ =])["']?[^\s:]{0,128}:${BARE}`,
    isLiteral,
    'g',
  ],
  ['password on a command line', String.raw`\bcurl${WORDS}(?:-u|--user) ["']?([\w-]{16,256}):(?![^\s"'])`, isOpaque],
  ['password on a command line', String.raw`\b(?:mysql|mysqldump|mysqladmin|mariadb)${WORDS}-p${VALUE}`, isGiven, 'g'],
  ['password on a command line', String.raw`\b(?:sshpass -p|redis-cli${WORDS}-a) {0,4}${VALUE}`, isGiven, 'g'],
  ['password on a command line', String.raw`\b(?:docker|podman) login${WORDS}-p {0,4}${VALUE}`, isGiven, 'g'],
]

const RULES = [
  ...Object.entries(TOKENS).map(([kind, pattern]) => ({
    kind,
    pattern,
    isSecret: (token: string) => !isMasked(token),
  })),
  ...LABELLED.map(([kind, source, isSecret, flags = 'gi']) => ({ kind, pattern: new RegExp(source, flags), isSecret })),
]

const PLACED = LABELLED.map(([kind, source, isSecret, flags = 'gi']) => ({
  kind,
  pattern: new RegExp(source, `${flags}d`),
  isSecret,
}))

/** Where the labelled values are, each with the text that labels it. Two may overlap. */
export function* labelledValues(text: string): Generator<{ kind: string; label: string; start: number; end: number }> {
  for (const { kind, pattern, isSecret } of PLACED) {
    // Unlike `matchAll`, this does not copy the pattern for each line.
    pattern.lastIndex = 0
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.[1] ?? match.indices?.[2] ?? [0, 0]
      if (isSecret(text.slice(start, end))) yield { kind, label: text.slice(match.index, start), start, end }
    }
  }
}

/** The kinds that secretlint misses. */
export function* ownKinds(text: string): Generator<string> {
  for (const { kind, pattern, isSecret } of RULES) {
    for (const [whole, first, second] of text.matchAll(pattern)) {
      if (!isSecret(first ?? second ?? whole)) continue
      yield kind
      break
    }
  }
}
