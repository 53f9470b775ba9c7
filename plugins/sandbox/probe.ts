import { join } from 'node:path'
import { messageOf, SwarmError, type Swarm } from '../../core/index.js'
import { filesystemFor } from './filesystem.js'
import { expandHome, type Settings } from './options.js'
import { startRelay, tempIn } from './relay.js'
import { removeFolder } from '../../lib/remove-folder.js'

const FIX =
  'On Linux it needs bubblewrap, socat, ripgrep and util-linux (apt install bubblewrap socat ripgrep util-linux), and the right to make user namespaces, which containers and AppArmor may withhold. Or take sandbox() out of the config.'

/** Runs one command in the sandbox, and throws with the fix if that fails. It works in `top`, and then removes that. */
export async function probe(swarm: Swarm, { allowWrite }: Settings, top: string, signal: AbortSignal): Promise<void> {
  const { root } = swarm.paths
  const dir = join(top, '.probe')
  const write = [root, ...allowWrite.map((path) => expandHome(swarm.system, path))]
  const filesystem = filesystemFor(swarm, { read: [root], write }, tempIn(dir))
  const relay = startRelay(swarm, {
    dir,
    filesystem,
    needed: [root],
    allowDomains: [],
    mayListen: false,
    mayConnect: async () => false,
    signal,
  })
  try {
    let output = ''
    const command = await relay.wrap({ argv: ['true'], cwd: root, env: {} })
    const { exitCode } = await swarm.system.run({ ...command, signal, onOutput: (text) => (output += text) })
    if (exitCode !== 0) throw new Error(output.trim() || `exit code ${exitCode}`)
  } catch (error) {
    if (!signal.aborted) throw new SwarmError('SANDBOX', `The sandbox can't run here: ${messageOf(error)}\n${FIX}`)
  } finally {
    await relay.close()
    await removeFolder(swarm, top)
  }
}
