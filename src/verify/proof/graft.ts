import type { Workbench } from "../../system/git/workbench.ts";
import type { Runner } from "../runners/runner.ts";

export interface GraftRequest {
  /** The commit whose product code is kept. */
  source: string;
  /** The commit whose tests are taken. */
  donor: string;
  /** These files are copied whole from the donor. One that the donor lacks is removed. */
  testFiles: readonly string[];
  /** Source files that also hold tests, as in Rust. Only their tests are copied. */
  mixedFiles: readonly string[];
}

/** A commit with one commit's product code and another's tests; `source` itself when that changes nothing. */
export async function commitWithDonorTests(bench: Workbench, runner: Runner, request: GraftRequest): Promise<string> {
  const { source, donor, testFiles, mixedFiles } = request;
  const { git } = bench;
  let tree = await bench.overlay(source, donor, testFiles);
  for (const path of runner.graftTests ? mixedFiles : []) {
    const [sourceText, donorText] = await Promise.all([git.readFile(source, path), git.readFile(donor, path)]);
    if (sourceText === undefined) continue;
    const text = (await runner.graftTests?.(path, sourceText, donorText ?? "")) ?? sourceText;
    // A file without tests is not rewritten, since it may not be text at all.
    if (text !== sourceText) tree = await bench.writeFiles(tree, [[path, text]]);
  }
  if (tree === (await git.run(["rev-parse", `${source}^{tree}`]))) return source;
  return bench.commit({ tree, parents: [source], message: `Take the tests of ${donor}` });
}
