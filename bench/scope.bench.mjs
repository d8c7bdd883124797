import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { importSource } from "./measure.mjs";

const CASES = 5000;
const MODULES = 500;
const FILES_PER_MODULE = 4;
const CHANGED = 200;

const sourcePath = (module, file) => `src/m${module}/f${file}.ts`;

/** Each module imports its own files and a lower module, so that a change reaches many others. */
function sourceText(module, file) {
  const imported = file > 0 ? `./f${file - 1}.js` : `../m${Math.floor(module / 2)}/f${FILES_PER_MODULE - 1}.js`;
  return `import { value } from "${imported}";\n${"export const more = value + 1;\n".repeat(40)}`;
}

const caseText = (index) => `id: case-${index}
scenario: Something happens in module ${index % MODULES}
priority: P${index % 4}
status: live
admitted: { by: maintainer, on: 2026-10-20 }
covers: ["src/m${index % MODULES}/**/*.ts", "**/case-${index}.{sql,json}"]
trigger: { run: node app.js ${index} }
expects:
  - { target: state, probe: { run: node app.js state }, assert: { equals: done } }
`;

async function timed(work) {
  const started = performance.now();
  return [await work(), performance.now() - started];
}

export default async function scope() {
  const [{ loadCases }, { filesOnDisk }, { importersOf }, { scopeOf }] = await importSource(
    ["load", "source", "imports/index", "scope"].map((name) => `verify/cases/${name}.ts`),
  );
  const root = mkdtempSync(join(tmpdir(), "hearsay-bench-"));
  try {
    const sources = Array.from({ length: MODULES * FILES_PER_MODULE }, (_, index) => [
      Math.floor(index / FILES_PER_MODULE),
      index % FILES_PER_MODULE,
    ]);
    const files = new Map([
      ...sources.map((place) => [sourcePath(...place), sourceText(...place)]),
      ...Array.from({ length: CASES }, (_, index) => [`hearsay/cases/case-${index}.yaml`, caseText(index)]),
    ]);
    for (const [path, text] of files) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const paths = Array.from({ length: CHANGED }, (_, index) =>
      sourcePath((index * 7) % MODULES, index % FILES_PER_MODULE),
    );

    const source = filesOnDisk(root);
    const [cases, baselineMs] = await timed(() => loadCases(source));
    const [{ choices }, ms] = await timed(async () =>
      scopeOf(cases, { paths, importers: await importersOf(source, [...files.keys()], paths) }),
    );
    const label = `reading ${CASES} cases and choosing ${choices.length} for ${CHANGED} changed files`;
    return [{ label, ms: baselineMs + ms, baseline: "reading them", baselineMs, limit: 2 }];
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
