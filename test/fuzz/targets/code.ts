import { listEntryPoints, parseManifest } from "../../../src/verify/cases/imports/manifests.ts";
import { findSpecifiers } from "../../../src/verify/cases/imports/specifiers.ts";
import { graftTests } from "../../../src/verify/runners/cargo/graft.ts";
import { parseDeclarations } from "../../../src/verify/runners/go/source.ts";
import { findComparisons } from "../../../src/verify/suspicions/comparisons.ts";
import { Constants } from "../../../src/verify/suspicions/constants.ts";
import { descendants, parse } from "../../../src/verify/syntax/index.ts";
import { json, type Target, type Targets } from "./target.ts";

const SOURCES = {
  js: `import a, { b } from "./a.js"; export * from 'c';\nconst X = "a\\u{41}\\x41" + \`b\${require("d")}\`; // c\n/* d */ if (/[/]a/.test(x) && y === 0x1f) return [1.5e3, <a>b</a>, import("e")];\n`,
  py: `X = r'a' + f"{b}\\N{DASH}" # c\ndef f(a):\n    """d"""\n    if a in (1, 2_0) or a == chr(65): return b'\\101'\n`,
  go: 'package a\nimport "testing"\n// c\nvar x = `a`\nfunc TestA(t *testing.T) {\n\tswitch y { case \'\\u0041\': t.Fatal("b") }\n}\n',
  rs: `#![allow(x)]\nuse a::{b, c};\n/* a /* b */ */ fn f<'a>(x: &'a str) -> char { if x == r#"a"# { '\\u{41}' } else { '}' } }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() { assert_eq!(f("a"), 'b'); }\n}\n`,
  java: 'class A { static final String X = """\na"""; int f(String a) { return a.equals("b\\u0041") ? 1_0L : \'c\'; } } // d\n',
};

function syntax(extension: string, seed: string): Target {
  return {
    seeds: [seed],
    async parse(text) {
      const nodes = descendants(await parse(`a.${extension}`, text));
      return findComparisons({ nodes, constants: new Constants(nodes) });
    },
  };
}

export const codeTargets: Targets = {
  ...Object.fromEntries(
    Object.entries(SOURCES).map(([extension, seed]) => [`${extension} syntax`, syntax(extension, seed)]),
  ),
  "rust items": {
    seeds: [SOURCES.rs],
    parse: (text) => Promise.all([graftTests("src/a.rs", text, SOURCES.rs), graftTests("src/a.rs", SOURCES.rs, text)]),
  },
  "go declarations": { seeds: [SOURCES.go], parse: parseDeclarations },
  imports: {
    seeds: [SOURCES.js, '<script lang="ts">import type A from "./a";</script>'],
    parse: (text) => [findSpecifiers("a.tsx", text), findSpecifiers("a.vue", text)],
  },
  manifests: {
    seeds: [`// c\n${json({ main: "a.js", exports: { ".": { import: ["./a.js"] }, "./*": "./src/*.js" } })}`],
    parse: (text) =>
      ["", "a"].map((path) => listEntryPoints({ folder: "p", manifest: parseManifest(Buffer.from(text)) }, path)),
  },
};
