import { basename } from 'node:path'
import { compileGlob } from '../glob/index.js'

/** Whether a path, taken from the file's own folder, is ignored. There is no answer if no line is about it. */
export type Gitignore = (path: string, isFolder: boolean) => boolean | undefined

export function parseGitignore(text: string): Gitignore {
  const rules = text
    .split(/\r?\n/)
    .filter((line) => line.trim() && !line.startsWith('#'))
    .map(parseLine)
  return (path, isFolder) => {
    const name = basename(path)
    return rules.findLast((rule) => (isFolder || !rule.forFolders) && rule.matches(rule.isAnchored ? path : name))
      ?.ignores
  }
}

function parseLine(line: string) {
  const ignores = !line.startsWith('!')
  const pattern = line.slice(ignores ? 0 : 1).replace(/(?<![\\ ]) +$|(?<=\\ ) +$/, '')
  const glob = pattern.replace(/\/$/, '')
  const matches = compileGlob(glob.replace(/^\//, ''), 'git')
  return { ignores, matches, forFolders: glob !== pattern, isAnchored: glob.includes('/') }
}
