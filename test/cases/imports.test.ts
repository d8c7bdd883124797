import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findImporters } from "../../src/verify/cases/imports/index.ts";
import { findSpecifiers } from "../../src/verify/cases/imports/specifiers.ts";

function project(files: Record<string, string | object>) {
  const asked: string[] = [];
  const source = {
    label: "",
    list: async () => [],
    async read(paths: readonly string[]) {
      asked.push(...paths);
      return paths.map((path) => {
        const content = files[path];
        if (content === undefined) return undefined;
        return Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
      });
    },
  };
  const importers = async (...changed: string[]) =>
    Object.fromEntries(await findImporters(source, Object.keys(files), changed));
  return { asked, importers };
}

const IMPORTS = [
  'import a, { b } from "./x";',
  "import type {\n  A, // it's here\n} from './x'",
  'import"./x"',
  'export*from"./x"',
  'export { a as from } from /* why */ "./x";',
  'import a = require("./x");',
  "const all = { ...require('./x') };",
  "await import(/* chunk */ `./x`, { with: {} });",
  `const text = \`a \${{ b: require("./x") }.b} c\`;`,
];

const DECOYS = [
  '// import "./no"',
  '/* require("./no") */',
  '/**/ a/** import "./no" */;',
  `const s = 'import "./no"', t = "\\" require('./no')";`,
  `const u = \`\nimport "./no" \\\` \${\`require("./no")\`}\`;`,
  "const r = /[\"'`/]\\/*/;",
  "if (a) /`/.test(b);",
  "const half = a / 2, rest = b / 3;",
  'Array.from("./no"); loader.import("./no"); require("./no" + name);',
  `import(\`./no/\${name}\`);`,
  "const p = <p>Don't touch src/*.ts</p>;",
];

describe("scanning", () => {
  test("finds each import, and only imports, whatever stands around them", () => {
    const statements = fc.array(fc.constantFrom(...IMPORTS, ...DECOYS), { maxLength: 12 });
    fc.assert(
      fc.property(statements, (lines) => {
        const expected = lines.filter((line) => IMPORTS.includes(line)).map(() => "./x");
        expect(findSpecifiers("a.tsx", lines.join("\n"))).toEqual(expected);
      }),
      { seed: 4, numRuns: 500 },
    );
  });

  test("reads only the scripts of a component", () => {
    const component = `<!-- <script>import "./no"</script> --><p>from "./no"</p><script src="./a.ts" />
      <script setup generic="T extends A<B>">import B from "./B.vue"</script>`;
    expect(findSpecifiers("A.vue", component)).toEqual(["./a.ts", "./B.vue"]);
  });
});

describe("importersOf", () => {
  test("lists the nearest first, through cycles", async () => {
    const { importers } = project({
      "a.ts": 'import "./b"',
      "b.svelte": '<script>import "./lib"</script>',
      "lib/index.tsx": 'export * from "./c.js"',
      "lib/c.ts": 'import "../a"; import "../data.json"; import "./c.css?inline"',
      "lib/c.css": "",
      "data.json": "{}",
    });
    const chain = ["lib/index.tsx", "b.svelte", "a.ts"];
    expect(await importers("lib/c.ts", "data.json", "lib/c.css")).toEqual({
      "lib/c.ts": chain,
      "data.json": ["lib/c.ts", ...chain],
      "lib/c.css": ["lib/c.ts", ...chain],
    });
  });

  test("a file hides a folder of its name, unless it was deleted", async () => {
    const files = { "a.js": 'require("./b")', "b/index.js": "" };
    expect(await project({ ...files, "b.js": "" }).importers("b/index.js")).toEqual({ "b/index.js": [] });
    expect(await project(files).importers("b.js", "b/index.js")).toEqual({ "b.js": ["a.js"], "b/index.js": ["a.js"] });
  });

  test("follows paths and baseUrl through extends", async () => {
    const { importers } = project({
      "config/base.json": `{ // shared
        "extends": "../app/tsconfig.json",
        "compilerOptions": { "paths": { "@/*": ["../none/*", "../shared/*"], "@/deep/*": ["../deep/*"], } } }`,
      "app/tsconfig.json": { extends: ["@installed/config", "../config/base", "../../outside"] },
      "app/main.ts": 'import "@/a"; import "@/deep/b"',
      "web/jsconfig.json": { compilerOptions: { baseUrl: "src" } },
      "web/src/main.js": 'import "parts/c"; import "@/a"',
      "broken/tsconfig.json": "[".repeat(100_000),
    });
    expect(await importers("shared/a.ts", "deep/b.ts", "shared/deep/b.ts", "web/src/parts/c.jsx")).toEqual({
      "shared/a.ts": ["app/main.ts"],
      "deep/b.ts": ["app/main.ts"],
      "shared/deep/b.ts": [],
      "web/src/parts/c.jsx": ["web/src/main.js"],
    });
  });

  test("follows the imports field and workspace packages, from a build to its source", async () => {
    const { importers } = project({
      "package.json": { imports: { "#db/*": { node: "./db/*.js" }, "#old": "old" } },
      "main.js": 'import "#db/pool"; import "#old"; import "@acme/ui"; import "@acme/ui/parts/button"; import "fs"',
      "ui/package.json": { name: "@acme/ui", exports: { ".": ["./dist/index.mjs"], "./parts/*": "./parts/*.js" } },
      "old/package.json": { name: "old", main: "start" },
    });
    const changed = ["db/pool.js", "ui/src/index.ts", "ui/parts/button.tsx", "old/start.js"];
    expect(Object.values(await importers(...changed, "fs.js"))).toEqual([...changed.map(() => ["main.js"]), []]);
  });

  test("reads nothing when nothing changed could be imported", async () => {
    const { asked, importers } = project({ "a.js": "", "package.json": {} });
    expect(await importers("README.md", "tool.py")).toEqual({ "README.md": [], "tool.py": [] });
    expect(asked).toEqual([]);
  });
});
