import { onTestFinished } from "vitest";
import { createEmbedder } from "../../src/adapters/embeddings/index.ts";
import { realSurroundings } from "../../src/adapters/sources/configured.ts";
import type { TestProject } from "../support/project.ts";
import { folder } from "../support/repository.ts";
import { type StandInAnswer, standIn } from "../support/stand-in.ts";

const DIMENSIONS = 256;
const TOPICS = [/log in|sign in|登录/i, /spreadsheet|excel|表格/i, /upgrade/i];

/** Texts about one topic get one vector, and any other text a direction of its own. */
function vectorFor(text: string, shift: number) {
  const topic = TOPICS.findIndex((pattern) => pattern.test(text));
  let seed =
    shift + (topic >= 0 ? topic + 1 : [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 1e9, 7));
  return Array.from({ length: DIMENSIONS }, (_, at) => {
    seed = (seed * 48271 + at) % 2147483647;
    return Math.sin(seed);
  });
}

/** OpenAI's `POST /v1/embeddings`. It answers out of order, as the `index` of each item allows. */
export async function embeddingServer() {
  const state: { shift: number; fault?: StandInAnswer; before?: (texts: string[]) => Promise<void> } = { shift: 0 };
  const texts: string[] = [];
  const server = await standIn(async ({ method, url, body }) => {
    if (method !== "POST" || url.pathname !== "/v1/embeddings") return { status: 404 };
    if (state.fault) return state.fault;
    const input: string[] = JSON.parse(body).input;
    texts.push(...input);
    await state.before?.(input);
    const data = input.map((text, index) => ({ object: "embedding", index, embedding: vectorFor(text, state.shift) }));
    return { body: { object: "list", data: data.reverse() } };
  });
  onTestFinished(server.close);
  return { ...server, state, texts, config: { base_url: `${server.url}/v1`, model: "topics" } };
}

export function report(source_id: string, body: string, more: object = {}) {
  const created_at = `2026-10-${source_id.padStart(2, "0")}T09:00:00Z`;
  return { source: "forum", source_scope: "main", source_id, body, created_at, visibility: "public", ...more };
}

export async function signalsOf(project: TestProject) {
  const signals = await project.call("signal list", {});
  return Object.fromEntries(signals.map((signal) => [signal.source_id, signal]));
}

export async function storedVectors(project: TestProject) {
  const { store } = await project.session().project();
  return store.db.selectFrom("signal_vectors").selectAll().execute();
}

export function embedderFor(path: string) {
  const surroundings = { ...realSurroundings(folder(), new AbortController().signal), progress: () => {} };
  const embedder = createEmbedder({ folder: path, prefix: "" }, surroundings);
  onTestFinished(() => embedder.close());
  return embedder;
}
