import fs from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { execa } from 'execa'
import { build } from 'tsdown'
import { REPO } from './project.js'

const { scripts: _, ...manifest } = JSON.parse(fs.readFileSync(join(REPO, 'package.json'), 'utf8'))

function linkPackages(names, dir) {
  for (const name of names) {
    const link = join(dir, 'node_modules', name)
    fs.mkdirSync(dirname(link), { recursive: true })
    fs.symlinkSync(join(REPO, 'node_modules', name), link)
  }
}

/** Packs the build, and installs the tarball in `dir` with only its dependencies. Returns the path of its command. */
export async function installTarball(dir) {
  const packed = join(dir, 'packed')
  const installed = join(dir, 'node_modules/swarmup')
  fs.cpSync(join(REPO, 'dist'), join(packed, 'dist'), { recursive: true })
  // A copy without scripts, since packing runs `prepack`, which would rebuild under the other tests.
  fs.writeFileSync(join(packed, 'package.json'), JSON.stringify(manifest))
  const { stdout: tarball } = await execa('npm', ['pack', '--silent'], { cwd: packed })
  fs.mkdirSync(installed, { recursive: true })
  await execa('tar', ['xzf', join(packed, tarball), '--strip-components=1', '-C', installed])
  linkPackages(Object.keys(manifest.dependencies), dir)
  return join(installed, manifest.bin.swarm)
}

/**
 * Copies plugins and lib/ to `dir`, as a stranger would have them: what they import from
 * elsewhere in the repo must now come from the installed package. `libraries` are their own dependencies.
 */
export function copyOutside(plugins, libraries, dir) {
  const folders = ['lib', ...plugins.map((name) => `plugins/${name}`)]
  for (const folder of folders)
    for (const name of fs.readdirSync(join(REPO, folder), { recursive: true })) {
      const path = join(folder, name)
      if (path.endsWith('.test.ts') || !fs.statSync(join(REPO, path)).isFile()) continue
      const text = fs.readFileSync(join(REPO, path), 'utf8').replace(/'(\.\.\/[^']+\.js)'/g, (same, specifier) => {
        const target = relative(REPO, resolve(REPO, dirname(path), specifier))
        if (target === 'core/index.js') return "'swarmup'"
        const isAnotherPlugin = /^plugins\/([^/]+\/)?index\.js$/.test(target) && !target.startsWith(`${folder}/`)
        return isAnotherPlugin ? "'swarmup/plugins'" : same
      })
      fs.mkdirSync(dirname(join(dir, path)), { recursive: true })
      fs.writeFileSync(join(dir, path), text)
    }
  fs.writeFileSync(join(dir, 'package.json'), '{ "type": "module" }')
  const { compilerOptions, exclude } = JSON.parse(fs.readFileSync(join(REPO, 'tsconfig.json'), 'utf8'))
  const tsconfig = { compilerOptions: { ...compilerOptions, paths: undefined }, include: ['*.ts', 'plugins'], exclude }
  fs.writeFileSync(join(dir, 'tsconfig.json'), JSON.stringify(tsconfig))
  linkPackages(libraries, dir)
}

/** Bundles `entry`, a file in `dir`, into `outDir`. swarmup and its dependencies stay imports. */
export const bundle = (dir, entry, outDir, more = {}) =>
  build({
    config: false,
    tsconfig: false,
    cwd: dir,
    entry,
    outDir,
    dts: false,
    clean: false,
    fixedExtension: false,
    logLevel: 'error',
    failOnWarn: false,
    deps: {
      neverBundle: ['swarmup', ...Object.keys(manifest.dependencies)].map((name) => new RegExp(`^${name}(/|$)`)),
      onlyBundle: false,
    },
    ...more,
  })
