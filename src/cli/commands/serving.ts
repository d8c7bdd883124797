import { type Serving, serve } from "../../http/serve.ts";
import { type ServeInput, ServeSettings } from "../../operations/server/index.ts";
import type { SessionOptions } from "../../operations/session.ts";
import { cyan } from "../terminal/style.ts";
import { COMMANDS } from "./index.ts";

export interface ServeRequest {
  /** The demo's project, with a SQLite store of its own. Left out, the project that the command was given. */
  dir?: string;
  settings: ServeInput;
}

/** It is loaded only by a command that serves, so that the others do not load the HTTP server. */
export async function startServing(
  { dir, settings }: ServeRequest,
  options: SessionOptions,
): Promise<Serving & { text: string }> {
  const summaries = Object.fromEntries(COMMANDS.map(({ name, summary }) => [name, summary]));
  const project = dir ? { ...options, cwd: dir, configFile: undefined, databaseUrl: "" } : options;
  const serving = await serve(project, ServeSettings.parse(settings), summaries);
  const { url, link } = serving.address;
  const text = `Serving on ${url}. Ctrl-C stops it.\nThis link signs you in, once and within 15 minutes: ${cyan(link)}`;
  return { ...serving, text };
}
