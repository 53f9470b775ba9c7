import type { Git } from '../git.js'

/** A command that gets past the user's merge settings. Whether to set them aside is for the user to say. */
export async function advice(git: Git, source: string): Promise<string> {
  const ask = async (...args: string[]): Promise<string> => (await git.attempt(...args)) ?? ''
  const branch = await ask('symbolic-ref', '--short', 'HEAD')
  const options = (await ask('config', `branch.${branch}.mergeOptions`)).split(/\s+/)
  const isFastForwardOnly = options.includes('--ff-only') || (await ask('config', 'merge.ff')) === 'only'
  const needsSignature =
    options.includes('--verify-signatures') || (await ask('config', '--bool', 'merge.verifySignatures')) === 'true'
  const needsCommit = isFastForwardOnly && (await ask('rev-list', '-n1', `${source}..HEAD`)) !== ''
  const reasons = [
    needsCommit && 'Your git config allows only fast-forwards, and your branch has moved on.',
    needsSignature && "Your git config asks for signed commits, and the team's are unsigned.",
  ].filter(Boolean)
  if (reasons.length === 0) return `To resolve it yourself: git merge ${source}`
  const command = ['git merge', needsCommit && '--no-ff', needsSignature && '--no-verify-signatures', source]
  return `${reasons.join(' ')}\nTo make an exception, review \`swarm diff\` and run: ${command.filter(Boolean).join(' ')}`
}
