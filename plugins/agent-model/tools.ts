import type { LanguageModelV3, LanguageModelV3FunctionTool } from '@ai-sdk/provider'
import type { ToolInfo } from '../../core/index.js'

/** A member's tools as its provider takes them. */
export const toolsFor = (model: LanguageModelV3, tools: ToolInfo[]): LanguageModelV3FunctionTool[] =>
  tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    name,
    description,
    inputSchema,
    // Unless told, OpenAI makes a schema strict, and the model must then fill in every optional field.
    strict: ['openai.responses', 'azure.responses'].includes(model.provider) ? false : undefined,
  }))
