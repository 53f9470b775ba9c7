import { relative } from 'node:path'
import { isInside } from '../../core/index.js'

const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`

/**
 * A `git` for the front of the PATH. To git a hidden file looks deleted or unreadable, so the verbs that compare
 * with the working tree get a copy of the index that tells them not to look at it. Other repositories are left alone.
 */
export function gitShim(git: string, checkouts: string[], hidden: string[]): string {
  const cases = checkouts.flatMap((top) => {
    const paths = hidden.filter((path) => path !== top && isInside(top, path)).map((path) => quote(relative(top, path)))
    return paths.length > 0 ? [`  ${quote(top)}) hidden=(${paths.join(' ')}) ;;`] : []
  })
  return `#!/usr/bin/env bash
git=${quote(git)} given=("$@") where=()
while [[ $1 == -* ]]; do
  case $1 in
    -C | -c | --git-dir | --work-tree) where+=("$1" "$2"); shift ;;
    --git-dir=* | --work-tree=*) where+=("$1") ;;
  esac
  shift
done
case $1 in
  status | diff | diff-files | diff-index | describe | ls-files | grep) ;;
  *) exec "$git" "\${given[@]}" ;;
esac
{ read -r top; read -r dir; } < <("$git" "\${where[@]}" rev-parse --show-toplevel --absolute-git-dir 2>/dev/null)
case $top in
${cases.join('\n')}
  *) exec "$git" "\${given[@]}" ;;
esac
index=\${GIT_INDEX_FILE:-$dir/index}
[[ -f $index ]] && copy=$(mktemp) || exec "$git" "\${given[@]}"
trap 'rm -f "$copy"' EXIT
cp -p "$index" "$copy"
export GIT_INDEX_FILE=$copy
"$git" -C "$top" --literal-pathspecs ls-files -z -- "\${hidden[@]}" |
  "$git" -C "$top" -c core.splitIndex=false update-index -z --assume-unchanged --stdin 2>/dev/null
"$git" "\${given[@]}"
`
}
