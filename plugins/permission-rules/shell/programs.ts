import { git } from './git.js'
import { has, valuesOf, type Program } from './options.js'
import { isHarmlessAwk, isHarmlessSed } from './scripts.js'

// The programs that can be harmless. An option that is not listed is taken to have no value, so
// that what follows it is judged as a file. Never list under `text` an option whose value is optional.

const each = (names: string, program: Program): Record<string, Program> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, program]))

const TEXT: Program = { operands: 'text' }
const VERSION: Program = { only: '--version', needs: '--version', maxOperands: 0 }
const LISTING: Program = { operands: 'text', only: '-a -l --all --json --long --parseable', text: '--depth --omit' }
const manager = (verbs: Record<string, Program>): Program => ({
  only: '--version -v -V',
  needs: '--version -v -V',
  verbs,
})

const grep: Program = {
  text: '-e --regexp -m --max-count -A -B -C --after-context --before-context --context --include --exclude --exclude-dir --binary-files --label',
  files: '-f --file --exclude-from',
  unsafe: '-R --dereference-recursive -d --directories -D --devices -S',
  script: '-e --regexp -f --file',
  // A shortened filter would go unseen by `search`.
  misread: /^--(inc|exc)(?!lude(-dir|-from)?(=|$))/,
  search: (parsed) =>
    has(parsed, '-r --recursive')
      ? {
          hidden: true,
          ignored: true,
          // Where both kinds are given, their order decides.
          only: valuesOf(parsed, '--exclude --exclude-from').length > 0 ? [] : valuesOf(parsed, '--include'),
          except: valuesOf(parsed, '--include').length > 0 ? [] : valuesOf(parsed, '--exclude'),
          exceptFolders: valuesOf(parsed, '--exclude-dir'),
        }
      : undefined,
}

/** The names that ripgrep's common types match. Any other type is taken to match every name. */
const RG_TYPES = new Map([
  ['ts', '*.ts *.tsx *.cts *.mts'],
  ['js', '*.js *.jsx *.cjs *.mjs *.vue'],
  ['py', '*.py *.pyi'],
  ['rust', '*.rs'],
  ['go', '*.go'],
])

const rg: Program = {
  optionsAnywhere: true,
  text: '-e --regexp -g --glob --iglob -t --type -T --type-not -m --max-count -A -B -C --after-context --before-context --context -d --max-depth -M --max-columns -r --replace --color --sort --sortr -j --max-filesize -E --encoding',
  files: '-f --file --ignore-file',
  unsafe: '--pre --hostname-bin -L --follow -z --search-zip --type-add',
  script: '-e --regexp -f --file --files --type-list',
  search(parsed) {
    if (parsed.options.some(({ name }) => name === '--files' || name === '--type-list')) return undefined
    // A glob brings in what is hidden or ignored, and a type what is hidden.
    const globs = valuesOf(parsed, '-g --glob --iglob').filter((glob) => !glob.startsWith('!'))
    const isWide =
      globs.length > 0 || parsed.options.some(({ name }) => /^(-u|--unrestricted|--no-ignore|--ignore-file)/.test(name))
    const types = valuesOf(parsed, '-t --type').flatMap((type) => (RG_TYPES.get(type) ?? '*').split(' '))
    return {
      hidden: isWide || has(parsed, '-. --hidden -t --type'),
      ignored: isWide,
      only: globs.length > 0 ? globs : types,
    }
  },
}

export const PROGRAMS = new Map<string, Program>(
  Object.entries({
    ...each(
      'echo true false : pwd whoami id uname arch nproc uptime basename dirname seq expr tr sleep which type',
      TEXT,
    ),
    ...each('cat tac nl rev comm cmp paste join fold expand unexpand od realpath readlink df', {}),
    hexdump: { files: '-f --format-file' },
    strings: { misread: /^@/ },
    ...each('md5sum sha1sum sha256sum sha512sum shasum cksum b2sum', { unsafe: '-c --check' }),
    ...each('grep egrep fgrep', grep),
    ...each('head tail', { text: '-n -c --lines --bytes' }),
    ...each('awk gawk mawk', {
      text: '-F -v',
      only: '-F',
      script: '',
      isHarmless: ({ script = '' }) => isHarmlessAwk(script),
    }),
    ...each('fd fdfind', {
      optionsAnywhere: true,
      text: '-e --extension -t --type -d --max-depth -E --exclude',
      only: '-H --hidden -I --no-ignore -g --glob -i -s -p --full-path -F -a -0 -u',
      script: '',
    }),
    ...each('python python3', { ...VERSION, only: '--version -V', needs: '--version -V' }),
    node: { ...VERSION, only: '--version -v', needs: '--version -v' },
    ...each(
      'ruby perl php java javac rustc gcc g++ cc clang make cmake tsc deno bun docker uv poetry bash gh',
      VERSION,
    ),
    ...each('npm pnpm', manager(each('ls list ll why explain root prefix', LISTING))),
    ...each(
      'pip pip3',
      manager(each('list show freeze check', { operands: 'text', only: '-f --files -v', text: '--format' })),
    ),
    cargo: manager({ version: { maxOperands: 0 } }),
    go: { only: '-', verbs: { version: { maxOperands: 0, only: '-' } } },
    git,
    rg,
    printf: {
      operands: 'text',
      unsafe: '-v',
      isHarmless: ({ operands: [format = ''] }) => !/%[^a-zA-Z%]*n/.test(format),
    },
    command: { operands: 'text', only: '-v -V', needs: '-v -V' },
    set: {
      text: '-o',
      only: '-e -u -x',
      maxOperands: 0,
      isHarmless: (parsed) =>
        parsed.options.length > 0 && valuesOf(parsed, '-o').every((name) => /^(pipefail|errexit|nounset)$/.test(name)),
    },
    exit: TEXT,
    ...each('test [', { unsafe: '-v -R' }),
    date: {
      text: '-d --date',
      files: '-r',
      only: '-u -R -I --utc --iso-8601',
      operands: 'text',
      isHarmless: ({ operands }) => operands.every((operand) => operand.startsWith('+')),
    },
    hostname: { only: '-s -f', maxOperands: 0 },
    ls: { text: '-I --ignore', unsafe: '-L --dereference' },
    tree: {
      misread: /^-[a-zA-Z]*[LIP][a-zA-Z]/,
      text: '-L -I -P',
      unsafe: '-o -l -R -H --fromfile --infofile --gitfile',
    },
    du: { text: '-d --max-depth --exclude', files: '-X', unsafe: '-L --dereference --files0-from' },
    stat: { text: '-c --format --printf' },
    file: { unsafe: '-C --compile -f --files-from -m --magic-file -M -z -Z --uncompress' },
    wc: { unsafe: '--files0-from' },
    cut: { text: '-d -f -c -b --delimiter --fields --output-delimiter' },
    column: { text: '-s -c -o' },
    sort: {
      text: '-k -t -S --key --field-separator',
      unsafe: '-o --output -T --temporary-directory --compress-program --files0-from',
    },
    uniq: { text: '-f -s -w', maxOperands: 1 },
    xxd: { misread: /^-[a-z]{2}/, optionsFirst: true, text: '-l -s -c -g', only: '-p -u -b -i', maxOperands: 1 },
    base64: { text: '-w', only: '-d -D --decode' },
    diff: {
      text: '-U -C -x --exclude -I -W --label',
      files: '-X --exclude-from',
      unsafe: '-l --paginate --from-file --to-file',
      search: () => ({ hidden: true, ignored: true, links: true }),
    },
    sed: {
      text: '-e --expression',
      only: '-n --quiet --silent -E -r --regexp-extended -s -z -u',
      script: '-e --expression',
      isHarmless: (parsed) => [...valuesOf(parsed, '-e --expression'), parsed.script ?? ''].every(isHarmlessSed),
    },
    jq: {
      // `--arg` takes two words, so none is skipped: all but the first are judged as files.
      only: '--arg --argjson --indent -r -c -e -s -n -S -j -R -a -M -C --raw-output --compact-output --slurp --sort-keys --tab --null-input --exit-status',
      script: '',
      isHarmless: ({ script, operands }) =>
        !/(?<![.\w])env\b|\bENV\b|\b(import|include|modulemeta)\s*["(#]/.test([script, ...operands].join(' ')),
    },
    tar: {
      files: '-f --file',
      only: '-t --list -v -z -j -J',
      needs: '-t --list',
      // A first operand is a cluster of options.
      maxOperands: 0,
      isHarmless: (parsed) => !valuesOf(parsed, '-f --file').join().includes(':'),
    },
    unzip: { only: '-l', needs: '-l' },
  } satisfies Record<string, Program>),
)

/** What `find -exec` and `xargs` may hand a list of the workspace's files to. No file's name can make one write. */
export const TAKES_FILES = 'cat wc head tail grep egrep fgrep ls stat du basename dirname echo'

/** Variables that change nothing but how a program prints. */
export const HARMLESS_VARIABLE = /^((LC_[A-Z]+|LANG|TZ|NO_COLOR|FORCE_COLOR|TERM|COLUMNS)=[\w.-]*|(GIT_)?PAGER=(cat)?)$/

/** Variables whose values are no secret. Reading any other may show one. */
export const PUBLIC_VARIABLE =
  /^\$\{?([?#$]|PATH|PWD|HOME|USER|SHELL|LANG|TERM|HOSTNAME|OSTYPE|VIRTUAL_ENV|NODE_ENV|CI)\}?$/
