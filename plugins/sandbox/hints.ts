// What to tell a member whose command failed because of the sandbox.
import { resolve } from 'node:path'
import { isInside, type MemberSpec, type Swarm } from '../../core/index.js'
import { deniedReads } from '../../lib/services/containment.js'
import { loginPaths, settingsFiles } from './credentials.js'
import { installedConfig } from './filesystem.js'
import type { Settings } from './options.js'

const WAY_OUT = 'run it again with `unsandboxed: true`, which needs approval'
// The cause of a failure is near the end of the output.
const TAIL = 8000

interface Cause {
  /** Tested against the output. */
  sign: RegExp
  /** It arises only under `autoAllow`. */
  hiding?: boolean
  hint: string
}

const CAUSES: Cause[] = [
  {
    sign: /\.git\/.*(Read-only file system|Operation not permitted)|insufficient permission for adding an object|unable to create temporary file: Read-only/i,
    hiding: true,
    hint: '.git is read-only, so leave your changes uncommitted: in a worktree they are committed for you. To undo a change, use `git show HEAD:path > path`.',
  },
  {
    sign: /connect to the Docker daemon|docker\.sock|connect to Podman/i,
    hint: `Docker is out of reach. If you need it, ${WAY_OUT}.`,
  },
  {
    sign: /gh auth login|GH_TOKEN|Unable to locate credentials|gcloud auth login|az login|could not read Username|Permission denied \(publickey|\bENEEDAUTH\b|\bE401\b/,
    hiding: true,
    hint: `The user's logins are hidden, so don't try to log in. If you need one, ${WAY_OUT}.`,
  },
  {
    sign: /blocked by network allowlist|blocked-by-allowlist|CONNECT tunnel failed, response 403|403 from proxy|Tunnel connection failed: 403|tunneling socket.*403|Proxy response \(403\)/i,
    hint: 'The connection was refused, since nobody approved that host. Do without it, or ask the user to add it to sandbox({ allowDomains }).',
  },
  {
    sign: /Could not resolve host|Temporary failure in name resolution|\bEAI_AGAIN\b|\bENETUNREACH\b|Network is unreachable/i,
    hint: `The only way to the network is the proxy in $HTTPS_PROXY. Use a client that honours it, such as curl, or ${WAY_OUT}.`,
  },
  {
    sign: /Read-only file system|\bEROFS\b/i,
    hint: `That place is read-only. Write in $TMPDIR, or in your workspace if your mode lets you edit. Otherwise ${WAY_OUT}.`,
  },
]

const NO_ACCESS =
  /Permission denied|Operation not permitted|No such file|\bE(ACCES|NOENT|PERM|BUSY)\b|resource busy|Cannot find module/i

const MOST_WORDS = 200

/** The first path in a refusal that is there, but that the member's commands can't see. */
function hiddenPathIn(swarm: Swarm, member: MemberSpec, output: string): string | undefined {
  const { fs, env } = swarm.system
  const logins = [...loginPaths(swarm), ...settingsFiles(env).flatMap(({ paths }) => paths)]
  return output
    .split('\n')
    .filter((line) => NO_ACCESS.test(line))
    .flatMap((line) => line.match(/[^\s'"`‘’:,]+/g) ?? [])
    .slice(0, MOST_WORDS)
    .map((word) => resolve(member.cwd, word))
    .filter((path) => fs.existsSync(path))
    .find((path) => logins.some((login) => isInside(login, path)) || swarm.use(deniedReads)?.has(path, member))
}

const REFUSED_WRITE = /Read-only file system|\bE(ROFS|BUSY)\b|resource busy|Operation not permitted/i

function installHint(swarm: Swarm, { roots }: MemberSpec, output: string): string | undefined {
  if (!REFUSED_WRITE.test(output) || !output.includes('node_modules')) return undefined
  const folder = installedConfig(swarm).find(
    (path) => roots.write.some((root) => isInside(root, path)) && swarm.system.fs.existsSync(path),
  )
  return (
    folder &&
    `${folder} is read-only, since the team's config or policy loads packages from it. A member with a worktree can install there. To install here, ${WAY_OUT}.`
  )
}

/** One line on why the sandbox may have failed a command. */
export function hintFor(swarm: Swarm, { hides }: Settings, member: MemberSpec, output: string): string | undefined {
  if (swarm.options.virtual) return undefined
  const tail = output.slice(-TAIL)
  const path = hides && hiddenPathIn(swarm, member, tail)
  const hint = path
    ? `${path} is hidden, as a credential or by a Read rule. Do without it, or ask the user to add it to sandbox({ allowRead }).`
    : (installHint(swarm, member, tail) ??
      CAUSES.find(({ sign, hiding }) => (hides || !hiding) && sign.test(tail))?.hint)
  return hint && `[Sandbox: ${hint}]`
}
