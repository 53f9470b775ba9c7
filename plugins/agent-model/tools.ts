import type { LanguageModelV3, LanguageModelV3FunctionTool } from '@ai-sdk/provider'
import type { ToolInfo } from '../../core/index.js'

/** A member's tools as its provider takes them. */
export const toolsFor = (model: LanguageModelV3, tools: ToolInfo[]): LanguageModelV3FunctionTool[] =>
  tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    name,
    description,
    inputSchema: withoutWideBounds(inputSchema),
    // Unless told, OpenAI makes a schema strict, and the model must then fill in every optional field.
    strict: ['openai.responses', 'azure.responses'].includes(model.provider) ? false : undefined,
  }))

const WIDE = 1000
const trimmed = new WeakMap<object, ToolInfo['inputSchema']>()

/**
 * Bounds that no sane call meets tell a model nothing, and llama.cpp spells each allowed length out in its grammar.
 * Calls are still checked against them.
 */
function withoutWideBounds(schema: ToolInfo['inputSchema']): ToolInfo['inputSchema'] {
  const isWide = (key: string, value: number): boolean =>
    /^max(Length|Items)$/.test(key) ? value >= WIDE : Math.abs(value) === Number.MAX_SAFE_INTEGER
  const result: ToolInfo['inputSchema'] =
    trimmed.get(schema) ??
    JSON.parse(
      JSON.stringify(schema, (key, value: unknown) =>
        typeof value === 'number' && isWide(key, value) ? undefined : value,
      ),
    )
  trimmed.set(schema, result)
  return result
}
