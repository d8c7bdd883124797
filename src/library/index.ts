import { resolve } from "node:path";
import { verify as verifyOperation } from "../operations/case/verify.ts";
import { performer } from "../operations/perform.ts";
import { proofOperations } from "../operations/proof/index.ts";
import { Session } from "../operations/session.ts";
import type * as Api from "./api.ts";

export { HearsayError } from "../core/errors.ts";

const perform = performer({ ...proofOperations, verify: verifyOperation });

async function inSession<Result>(
  options: Api.CallOptions,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { cwd = ".", config, signal, onProgress } = options;
  signal?.throwIfAborted();
  const session = new Session({ cwd: resolve(cwd), configFile: config, signal, progress: onProgress });
  try {
    return await work(session);
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    await session.close();
  }
}

export const prove: typeof Api.prove = (options) => inSession(options, (session) => perform(session, "prove", options));

export const verify: typeof Api.verify = (options) =>
  inSession(options, (session) => perform(session, "verify", options));
