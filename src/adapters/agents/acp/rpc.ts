import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { z } from "zod";
import type { Conversation } from "../../../core/ports/program.ts";
import { parseJson } from "../json.ts";

const METHOD_NOT_FOUND = { code: -32601, message: "Method not found" };
const OUTPUT_LIMIT = 64 * 1024 * 1024;

const Message = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ code: z.number(), message: z.string(), data: z.unknown().optional() }).optional(),
});

export type Reply = Pick<z.infer<typeof Message>, "result" | "error">;
/** No reply came: the program ended first, or the listener's patience did. */
export type Interruption = "ended" | "impatient";
export type Call = (method: string, params: object) => Promise<Reply | Interruption>;

export interface Listener {
  /** The result for the program's request, or undefined for a method that is not offered. */
  asked(method: string, params: unknown): object | undefined;
  told(method: string, params: unknown): void;
  /** How long to wait for the next message: 0 to stop now, undefined for as long as the program runs. */
  patienceMs(): number | undefined;
}

/** JSON-RPC in lines, one call at a time. */
export function connect({ send, received }: Conversation, listener: Listener): Call {
  const lines = createInterface({ input: Readable.from(capped(received)) })[Symbol.asyncIterator]();
  const post = (message: object): void => send(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let calls = 0;

  return async (method, params) => {
    post({ id: ++calls, method, params });
    while (listener.patienceMs() !== 0) {
      const line = await within(listener.patienceMs(), lines.next());
      if (!line) break;
      if (line.done) return "ended";
      const message = Message.safeParse(parseJson(line.value)).data;
      if (!message?.method) {
        if (message?.id === calls) return message;
      } else if (message.id === undefined) listener.told(message.method, message.params);
      else {
        const result = listener.asked(message.method, message.params);
        post({ id: message.id, ...(result ? { result } : { error: METHOD_NOT_FOUND }) });
      }
    }
    return "impatient";
  };
}

function within<Value>(ms: number | undefined, awaited: Promise<Value>): Promise<Value | undefined> {
  if (ms === undefined) return awaited;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    awaited.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

async function* capped(chunks: AsyncIterable<string>): AsyncIterable<string> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > OUTPUT_LIMIT) return;
    yield chunk;
  }
}
