import { createHash } from 'node:crypto'
import { basename } from 'node:path'
import type { Git } from './git.js'
import { entriesOf } from './staging.js'

const MANIFESTS = new Set(
  `package.json npm-shrinkwrap.json pnpm-workspace.yaml bun.lockb .npmrc .yarnrc.yml deno.json
  pyproject.toml setup.py setup.cfg Pipfile environment.yml Cargo.toml go.mod go.sum go.work Gemfile composer.json
  mix.exs pom.xml build.gradle build.gradle.kts pubspec.yaml Package.swift Package.resolved .gitmodules`.split(/\s+/),
)
const LOCK_FILE = /[.-]lock(file|\.json|\.ya?ml)?$|(^|\/)(requirements|constraints)[^/]*(\/[^/]+)?\.txt$/
const SUBMODULE = '160000 '

/** A digest of the command and of what it installs from: lock files, manifests, submodules and the files that it names. */
export async function setupInputs(git: Git, commit: string, setup: string): Promise<string> {
  const named = new Set(setup.split(/[\s'"=;&|<>()]+/).map((word) => basename(word)))
  const inputs = entriesOf(await git('ls-tree', '-r', '-z', commit)).filter((entry) => {
    const path = entry.slice(entry.indexOf('\t') + 1)
    const name = basename(path)
    return entry.startsWith(SUBMODULE) || MANIFESTS.has(name) || named.has(name) || LOCK_FILE.test(path)
  })
  return createHash('sha256')
    .update([setup, ...inputs].join('\0'))
    .digest('hex')
}
