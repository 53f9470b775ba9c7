import { basename } from 'node:path'
import type { Part } from './command.js'
import { isListed } from './options.js'
import { PROGRAMS } from './programs.js'
import { unwrap } from './wrappers.js'

// Which first words of a command say what kind of work it does, whatever arguments follow.

const DESTROYS = `rm rmdir unlink shred truncate dd mv cp ln install tee patch chown chgrp kill pkill killall fuser
  rimraf trash del-cli mkfs mount umount shutdown reboot systemctl service launchctl crontab dropdb zip gzip gunzip`
const CONNECTS = `curl wget http https xh ssh scp sftp rsync nc ncat netcat socat telnet ftp ping dig nslookup openssl psql
  mysql mongo mongosh redis-cli kubectl helm terraform tofu pulumi aws gcloud az fly flyctl vercel netlify wrangler heroku
  ansible ansible-playbook ngrok glab open xdg-open`
const TAKES_CODE = `sqlite3 duckdb tmux screen script expect osascript export unset alias declare local read cd pushd
  popd printenv vi vim nvim ed ex emacs gdb lldb pwsh powershell cmd yq concurrently nodemon cross-env dotenv hyperfine`
/** Each of these runs a file, or code that an option or its input gives it. */
const INTERPRETER =
  /^(node|nodejs|tsx|ts-node|python[\d.]*|pypy3?|ruby|perl|php|lua|Rscript|java|(ba|z|da|k)?sh|source|\.)$/
/** These do one job, and their operands are what they do it to. */
const TOOLS = `pytest unittest py_compile compileall mypy pyright black isort flake8 pylint tox tsc tsgo vue-tsc eslint oxlint
  oxfmt prettier stylelint markdownlint markdownlint-cli2 vitest jest mocha ava tap rspec rubocop phpunit phpstan gofmt
  gofumpt golangci-lint goimports staticcheck rustfmt shellcheck shfmt actionlint yamllint ctest swiftlint mkdir touch mktemp lsof pgrep`
/** These do nothing without a verb, which may come after options. */
const HAS_VERBS =
  'npm pnpm yarn bun deno cargo go uv poetry pip pip3 pipenv bundle make just task mise mvn gradle gradlew dotnet'
const VALUES = '--filter -F -C --dir --prefix --cwd -w --workspace --project --directory -f --manifest-path'
/** A verb that only leads to the next. */
const GROUPS = 'run run-script workspace workspaces mod tool pip env cache config task compose'
const RUNNER = /^((npx|bunx|uvx)|(npm|pnpm|yarn) (exec|dlx)|(uv|poetry|pipenv) run|bundle exec) /
const RISKY_VERB =
  /(^|[:_/-])(proxy|unmount|owner|access|clean|clear|delete|del|destroy|down|drop|prune|purge|remove|reset|rm|uninstall|wipe|kill|deploy|publish|unpublish|release|push|upload|login|connect|ssh|eval|exec|x|dlx|repl|shell|token)($|[:_.-])/

/** For these programs, only the listed starts are a kind. `git checkout` may discard, and `gh api` may do anything. */
const ONLY: Record<string, RegExp> = {
  git: /^(-C \S+ )?(add|commit|apply|init|merge|cherry-pick|revert|rebase --continue|checkout -b|switch -c|worktree add|stash (push|pop|apply)|fsck)(?= |$)|^-C \S+ (log|show|status|ls-files|ls-tree|cat-file|rev-parse)(?= |$)/,
  gh: /^((pr|issue|run|repo|release|workflow|label|gist) (view|list|diff|checks|status|watch)|search \w+|project (view|(item-|field-)?list))(?= |$)/,
  chmod: /^[ua]?\+x(?= |$)/,
  docker: /^(compose )?(ps|images|logs|build|info|version)(?= |$)/,
}
/** What a member leaves the sandbox for. */
const ONLY_UNSANDBOXED: Record<string, RegExp> = {
  gh: /^(pr|issue) (create|comment|edit|ready)(?= |$)/,
  docker: /^(pull|inspect|compose (up|pull))(?= |$)/,
}

const isOption = (word: string): boolean => word.startsWith('-')
const isVerb = (word = ''): boolean => /^[a-z][\w:-]*$/i.test(word)

const isProgram = (word: string): boolean =>
  (word !== '.' && INTERPRETER.test(word)) ||
  Object.hasOwn(ONLY, word) ||
  (word !== 'install' && isListed(`${DESTROYS} ${CONNECTS}`, word))

/** Whether a person who allowed exactly this command would mean it in another folder too. `rm -r build` is not such. */
export const movesWell = ({ argv, unknown, globbed }: Part): boolean =>
  unknown.length === 0 && !globbed && kindOf(argv) !== undefined

/** A command's program and verb. None, if the command deletes, discards, connects or takes its code on the command line. */
export function kindOf(argv: string[], isUnsandboxed = false): string[] | undefined {
  const [program = '', ...args] = argv
  const name = basename(program)
  const start = (count: number): string[] => argv.slice(0, count + 1)
  const before = (inner: string[]): string[] | undefined => {
    const kind = inner.length > 0 ? kindOf(inner, isUnsandboxed) : undefined
    return kind && [...argv.slice(0, -inner.length), ...kind]
  }
  if ([DESTROYS, CONNECTS, TAKES_CODE].some((list) => isListed(list, name.replace(/@.*/, '')))) return undefined
  if (RISKY_VERB.test(name.replace(/\..*/, ''))) return undefined
  if (args.some((arg) => /^(--abort$|\/dev\/(stdin|fd)|\/proc\/)/.test(arg))) return undefined
  if (Object.hasOwn(ONLY, name)) {
    const [verbs] =
      ONLY[name]?.exec(args.join(' ')) ?? (isUnsandboxed ? ONLY_UNSANDBOXED[name]?.exec(args.join(' ')) : null) ?? []
    return verbs ? start(verbs.split(' ').length) : undefined
  }
  if (INTERPRETER.test(name)) {
    const at = args.findIndex((arg) => !/^(-[uBnx]|--(no-warnings|experimental-[\w-]+|(import|loader)=\w+))$/.test(arg))
    const first = args[at] ?? '-'
    if (first === '-m' && name.startsWith('py'))
      return /^(timeit|code|pdb|http\.server)$/.test(args[at + 1] ?? '') ? undefined : before(args.slice(at + 1))
    if (/^--(test|check)$/.test(first)) return start(at + 1)
    if (first === '--import' && args[at + 1] === 'tsx' && /^(--test$|\w)/.test(args[at + 2] ?? '')) return start(at + 3)
    return isOption(first) || first === 'eval' ? undefined : start(at + 1)
  }
  const wrapped = unwrap(argv)
  if (wrapped) {
    const isRunner = RUNNER.test(`${name} ${args.join(' ')}`) && wrapped.lines.length === 0
    return isRunner ? before(wrapped.commands[0] ?? []) : undefined
  }
  if (isListed(TOOLS, name)) return start(0)
  const hasVerbs = isListed(HAS_VERBS, name)
  // What the classifier knows is asked for its files or options, which a prefix can't limit.
  if (!hasVerbs && PROGRAMS.has(name)) return undefined
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? ''
    if (hasVerbs && word === 'exec' && !isOption(args[at + 1] ?? '-')) return before(args.slice(at + 1))
    if (/^(-[a-z]?[ce]|-p|--(eval|print|command|exec|execute))(=|$)/.test(word) || RISKY_VERB.test(word))
      return undefined
    if (hasVerbs && isListed(VALUES, word)) at++
    else if (isOption(word) || word.startsWith('+')) continue
    // A package manager also runs programs: `yarn node -e`, `pnpm --filter web rimraf dist`.
    else if (isProgram(word) || (!hasVerbs && isListed(HAS_VERBS, word))) return before(args.slice(at))
    else if (word === 'workspace') at++
    else if (!isListed(GROUPS, word))
      return hasVerbs || isVerb(word) || !program.includes('/') ? start(at + 1) : start(0)
  }
  // With no verb, a prefix would cover every verb. A script is its own kind.
  return program.includes('/') && !hasVerbs ? start(0) : undefined
}
