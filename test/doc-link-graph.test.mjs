import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { brokenLinks, readPages } from "../scripts/doc-links.mjs";
import { readPage } from "../scripts/markdown.mjs";
import { GRAPH_FILE, isGraphCurrent, writeGraph } from "../scripts/routing-graph.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const REFERENCE = "references/project-harness/agent-verify-loop.md";

function write(root, files) {
  for (const [path, lines] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), lines.join("\n"));
  }
}

function fixture(context, files) {
  const root = mkdtempSync(join(tmpdir(), "doc-links-"));
  context.after(() => rmSync(root, { recursive: true }));
  write(root, files);
  return root;
}

test("every relative link and anchor in the project resolves", () => {
  assert.deepEqual(brokenLinks(ROOT), []);
});

test("the routing graph is current", () => {
  assert.ok(isGraphCurrent(ROOT), `${GRAPH_FILE} is stale. Run: npm run docs:graph`);
});

test("each routing page leads to the reference from the sections where a reader needs it", () => {
  const pages = readPages(ROOT);
  for (const [page, sections] of [
    ["references/project-harness/README.md", ["Owns", "Read Next"]],
    ["models/agent-work-loop.md", ["Change Validation", "Which reference owns what"]],
    ["references/loop-engineering/loop-blueprint.md", ["4. An independent verifier"]],
  ]) {
    const routes = pages.get(page).links.filter(({ path }) => path === REFERENCE);
    assert.deepEqual([...new Set(routes.map(({ section }) => section))], sections, page);
  }
});

test("the package holds the guides and whatever the README links to", () => {
  const { files } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const shipped = new Set([...files, "README.md", "LICENSE", "package.json"]);
  const linked = readPages(ROOT).get("README.md").links;
  const needed = ["references", "models", ...linked.map(({ path }) => path.split("/")[0])];
  assert.deepEqual(
    needed.filter((name) => !shipped.has(name)),
    [],
  );
});

test("a broken link is reported with its file and line", (context) => {
  const root = fixture(context, {
    "docs/a b.md": ["# Title"],
    "docs/README.md": ["# Index"],
    "node_modules/x/README.md": ["[not ours](gone.md)"],
    "README.md": [
      '[ok](docs/a%20b.md#title "A title") [ok](<docs/a b.md>) [ok](/docs#index) [ok](https://example.invalid/x)',
      "[a wrapped",
      "text](gone.md)",
      "[x](docs/a%20b.md#other)",
      "[x](#nowhere)",
      "[![x](gone.png)](docs)",
      "[x][Moved] and [ok] and [plain brackets]",
      "[x][unknown]",
      '<img alt="x" src="gone.svg">',
      "[x](docs/readme.md)",
      "[x](../outside.md)",
      "",
      "[moved]: moved.md",
      "[ok]: docs/README.md#index",
      "[unused]: unused.md",
    ],
  });
  assert.deepEqual(brokenLinks(root), [
    "README.md:3: gone.md does not exist",
    "README.md:4: docs/a%20b.md#other has no such anchor",
    "README.md:5: #nowhere has no such anchor",
    "README.md:6: gone.png does not exist",
    "README.md:7: moved.md does not exist",
    "README.md:8: [unknown] is not defined",
    "README.md:9: gone.svg does not exist",
    "README.md:10: docs/readme.md does not exist",
    "README.md:11: ../outside.md leaves the project",
    "README.md:15: unused.md does not exist",
  ]);
});

test("code and comments hold no links or headings", () => {
  const { links, anchors } = readPage(
    [
      "````md\n```\n# Fenced\n[x](a)\n```\n````",
      "~~~\n[x](b)\n~~~",
      "    [x](c)",
      "`[x](d)` and ``a ` [x](e)`` <!-- [x](f) --> \\[x\\](g)",
      "- An item",
      "    [`its` second paragraph](real)",
    ].join("\n\n"),
  );
  assert.deepEqual([links.map(({ target }) => target), [...anchors]], [["real"], []]);
});

test("anchors follow GitHub's rules", () => {
  const expected = [
    ["# What's new?", "whats-new"],
    ["## What's new? ##", "whats-new-1"],
    ["## 4. Red & green", "4-red--green"],
    ["## `run <id> --dry_run`", "run-id---dry_run"],
    ["## _A_ **bold** [link](x) in snake_case", "a-bold-link-in-snake_case"],
    ["## Café 主題", "café-主題"],
    ["Underlined\n---", "underlined"],
    ['<a id="by-hand"></a>', "by-hand"],
  ];
  const { anchors } = readPage(expected.map(([source]) => source).join("\n\n"));
  assert.deepEqual(
    [...anchors],
    expected.map(([, anchor]) => anchor),
  );
});

test("a new route makes the graph stale, and an unrelated page does not", (context) => {
  const root = fixture(context, { "references/a.md": ["# A"], "models/b.md": ["[a](../references/a.md)"] });
  assert.equal(isGraphCurrent(root), false);
  writeGraph(root);
  write(root, { "docs/c.md": ["[d](d.md)"], "docs/d.md": ["# D"] });
  assert.equal(isGraphCurrent(root), true);
  write(root, { "docs/d.md": ["[b](../models/b.md)"] });
  assert.equal(isGraphCurrent(root), false);
});
