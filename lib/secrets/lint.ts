import { isMasked } from './values.js'

// The secretlint rules in use. Its comment filter is left out, since that lets a text switch the scan off.
// Private keys and URLs are left to our own rules, which know more forms and more placeholders.
const KINDS = new Map(
  Object.entries({
    aws: 'AWS key',
    github: 'GitHub token',
    slack: 'Slack token or webhook',
    openai: 'OpenAI key',
    anthropic: 'Anthropic key',
    npm: 'npm token',
    linear: 'Linear key',
    sendgrid: 'SendGrid key',
    shopify: 'Shopify token',
    '1password': '1Password token',
  }).map(([rule, kind]) => [`@secretlint/secretlint-rule-${rule}`, kind]),
)

// secretlint compares each finding with every other, so it gets a window at a time.
// The overlap is longer than any token that these rules match.
const STRIDE = 4096
const OVERLAP = 1400

type Scan = (content: string) => Promise<string[]>
let loaded: Promise<Scan> | undefined

async function load(): Promise<Scan> {
  const [{ lintSource }, { secretLintProfiler }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/profiler'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ])
  // The profiler keeps every mark for ever, and has no switch.
  secretLintProfiler.mark = () => {}
  const rules = preset.rules
    .filter(({ meta }) => KINDS.has(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }))
  return async (content) => {
    const { messages } = await lintSource({
      source: { content, filePath: 'text.md', contentType: 'text' },
      options: { config: { rules }, noPhysicFilePath: true, maskSecrets: true },
    })
    return messages
      .filter(({ messageId, range }) => messageId !== 'AWSAccountID' && !isMasked(content.slice(...range)))
      .flatMap(({ ruleId }) => KINDS.get(ruleId) ?? [])
  }
}

export async function lintKinds(text: string): Promise<Set<string>> {
  const scan = await (loaded ??= load())
  const kinds = new Set<string>()
  for (let start = 0; start < text.length; start += STRIDE)
    for (const kind of await scan(text.slice(start, start + STRIDE + OVERLAP))) kinds.add(kind)
  return kinds
}
