// LangGraph JS with a checkpoint each step, in its cheapest form: in memory, holding only the new messages.
import { BaseChatModel } from '@langchain/core/language_models/chat_models'
import { AIMessage, HumanMessage, SystemMessage } from '@langchain/core/messages'
import { tool } from '@langchain/core/tools'
import { MemorySaver, MessagesDeltaValue, START, StateGraph, StateSchema } from '@langchain/langgraph'
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt'
import { z } from 'zod'
import { DESCRIPTION, INSTRUCTIONS, nextCall, read, runAll, STEPS } from './work.mjs'

// These variables switch on tracing to LangSmith.
for (const name of Object.keys(process.env)) if (/^LANG(SMITH|CHAIN)_/.test(name)) delete process.env[name]

class FakeModel extends BaseChatModel {
  _llmType() {
    return 'fake'
  }

  async _generate(messages) {
    const last = messages.at(-1)
    const call = nextCall(last.tool_call_id, last.content)
    const text = call ? '' : 'Done.'
    const tool_calls = call ? [{ type: 'tool_call', id: call.id, name: 'Read', args: call.input }] : []
    return { generations: [{ text, message: new AIMessage({ content: text, tool_calls }) }] }
  }
}

const model = new FakeModel({})
const system = new SystemMessage(INSTRUCTIONS)
const readTool = tool(read, { name: 'Read', description: DESCRIPTION, schema: z.object({ file_path: z.string() }) })

const graph = new StateGraph(new StateSchema({ messages: MessagesDeltaValue }))
  .addNode('model', async ({ messages }) => ({ messages: [await model.invoke([system, ...messages])] }))
  .addNode('tools', new ToolNode([readTool]))
  .addEdge(START, 'model')
  .addConditionalEdges('model', toolsCondition)
  .addEdge('tools', 'model')
  .compile({ checkpointer: new MemorySaver() })

await runAll(async (name) => {
  const { messages } = await graph.invoke(
    { messages: [new HumanMessage('Read')] },
    { configurable: { thread_id: name }, recursionLimit: 2 * STEPS + 2 },
  )
  return { text: messages.at(-1).content, messages: messages.length - 1 }
})
