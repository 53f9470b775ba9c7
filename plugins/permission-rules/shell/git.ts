import { has, type Program } from './options.js'

const history: Program = {
  text: '-n -S -G --max-count --skip --since --until --after --before --author --committer --grep --date --diff-filter -L',
  files: '-O --contents --ignore-revs-file',
  unsafe: '--output --ext-diff --show-signature --no-index',
}
const listing = (only: string, listsWith: string): Program => ({
  only: `${only} ${listsWith}`,
  text: '--sort --format --points-at',
  listsWith,
  operands: 'text',
})
const FILTERS = '-l --list --contains --no-contains --merged --no-merged'

/** Revisions are judged as if they were files, which finds `HEAD:.env` too. */
export const git: Program = {
  files: '-C',
  text: '-c --git-dir --work-tree --namespace --config-env',
  unsafe: '-c --git-dir --work-tree --config-env',
  only: '--no-pager -P --no-optional-locks --literal-pathspecs --version',
  needs: '--version',
  verbs: {
    ...Object.fromEntries(
      'log show diff whatchanged rev-list diff-tree diff-index diff-files range-diff'
        .split(' ')
        .map((verb) => [verb, history]),
    ),
    ...Object.fromEntries(
      'status rev-parse ls-tree merge-base describe name-rev show-ref show-branch for-each-ref count-objects check-ignore check-attr cherry version'
        .split(' ')
        .map((verb) => [verb, {}]),
    ),
    shortlog: { ...history, text: '--since --until --after --before --author --committer --grep' },
    blame: { ...history, text: '-L --date --since', files: `${history.files} -S` },
    'ls-files': { text: '-x --exclude', files: '-X --exclude-from' },
    'cat-file': { only: '-p -t -s -e' },
    'symbolic-ref': { only: '--short -q --quiet', maxOperands: 1 },
    branch: listing('-a --all -r --remotes -v --verbose --show-current --no-color --color -i', FILTERS),
    tag: listing('-n -1 -i', FILTERS),
    remote: { only: '-v --verbose', verbs: { 'get-url': { only: '--push --all', operands: 'text' } } },
    reflog: {
      ...history,
      isHarmless: ({ operands }) => !operands.some((word) => /^(expire|delete|drop|write)$/.test(word)),
    },
    stash: { misread: /^--$/, only: '-', needs: '-', verbs: { list: history, show: history } },
    worktree: { only: '-', verbs: { list: {} } },
    submodule: { only: '-', verbs: { status: {} } },
    // Other keys may hold a token, and may come from the user's own files.
    config: {
      only: '--get --local',
      operands: 'text',
      maxOperands: 1,
      isHarmless: ({ operands: [key = ''] }) => /^(user|core|branch|init|pull|push|remote)\.[\w./-]+$/.test(key),
    },
    grep: {
      text: '-e -m -A -B -C --max-depth --max-count',
      files: '-f',
      unsafe: '-O --open-files-in-pager --no-index --textconv',
      script: '-e -f',
      search: (parsed) => ({ hidden: true, ignored: has(parsed, '--no-exclude-standard') }),
    },
  },
}
