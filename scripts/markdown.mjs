// Reads the links and anchors of a Markdown page as GitHub does. It has no dependencies, so it runs before an install.

const FENCE = /^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})(.*)$/;
const LIST_ITEM = /^ *(?:[-*+]|\d+[.)]) +/;
const CODE_SPAN = /(?<![`\\])(`+)(?!`)((?:(?!\n\s*\n).)+?)(?<!`)\1(?!`)/gs;
const CODE_OR_COMMENT = new RegExp(`${CODE_SPAN.source}|<!--.*?-->`, "gs");
const INLINE_LINK = /\]\(\s*(?:<([^>\n]*)>|((?:[^\s()]|\([^\s()]*\))*))(?:\s+(?:"[^"]*"|'[^']*'|\([^()]*\)))?\s*\)/g;
const DEFINITION = /^[ >]*\[(?!\^)([^\]\n]+)\]:\s*(?:<([^>\n]*)>|(\S+))(?: +["'(].*)? *$/gm;
const REFERENCE = /(?<![\w\]])\[([^[\]]+)\](?:\[(?!\^)([^[\]]*)\])?(?![(:])/g;
const HTML_LINK = /<(?:a|img|source)\s(?:[^<>]*?\s)?(?:href|src)=["']([^"']*)["']/gi;
const HTML_ANCHOR = /<[a-z]\w*\s(?:[^<>]*?\s)?(?:id|name)=["']([^"']*)["']/gi;
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\u00a0" };

/** `links` are `{line, section, target}`; one that uses a label which nothing defines has `label` and no target. */
export function readPage(markdown) {
  const text = withoutCodeBlocks(markdown).replace(CODE_OR_COMMENT, (all, ticks) => (ticks ? all : blank(all)));
  const prose = text.replace(CODE_SPAN, (code) => code.replace(/./g, "'")).replace(/\\[[\]<]/g, "  ");
  const headings = headingsOf(text);
  const named = [...prose.matchAll(HTML_ANCHOR)].map(([, name]) => name);
  const links = linksOf(prose).map(({ index, ...link }) => {
    const line = prose.slice(0, index).split("\n").length;
    return { ...link, line, section: headings.findLast((heading) => heading.line <= line)?.title ?? "" };
  });
  return {
    anchors: new Set([...headings.map(({ anchor }) => anchor), ...named]),
    links: links.sort((a, b) => a.line - b.line),
  };
}

function blank(text) {
  return text.replace(/./g, " ");
}

/** Blanks front matter and code, so that what remains keeps its line numbers. */
function withoutCodeBlocks(markdown) {
  const lines = markdown
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .replace(/^---\n\w[\w-]*:.*?\n---$/ms, (matter, index) => (index === 0 ? blank(matter) : matter))
    .split("\n");
  const kept = [];
  let fence;
  let margin = 0;
  for (const line of lines.map((each) => each.replaceAll("\t", "    "))) {
    const [, marks, rest] = FENCE.exec(line) ?? [];
    const indent = line.search(/\S/);
    if (fence) {
      if (marks?.startsWith(fence) && rest.trim() === "") fence = undefined;
      kept.push("");
    } else if (indent === -1 || (indent >= margin + 4 && !kept.at(-1))) {
      kept.push("");
    } else {
      if (marks && !(marks[0] === "`" && rest.includes("`"))) fence = marks;
      // Inside a list, code is indented from the item's text.
      margin = LIST_ITEM.exec(line)?.[0].length ?? Math.min(margin, indent);
      kept.push(fence ? "" : line);
    }
  }
  return kept.join("\n");
}

function headingsOf(text) {
  const lines = text.split("\n");
  const headings = [];
  for (const [index, line] of lines.entries()) {
    const isUnderlined = /^ {0,3}(?:=+|-+) *$/.test(lines[index + 1] ?? "") && !LIST_ITEM.test(line);
    const source = /^[ >]*#{1,6} (.*)$/.exec(line)?.[1].replace(/ #+ *$/, "") ?? (isUnderlined ? line : "");
    const title = rendered(source.trim());
    if (title === "") continue;
    const slug = title
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc} -]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; headings.some((earlier) => earlier.anchor === anchor); repeat++) anchor = `${slug}-${repeat}`;
    headings.push({ line: index + 1, title, anchor });
  }
  return headings;
}

/** A heading's visible text, from which its anchor is made. */
function rendered(heading) {
  // Inside a code span, what looks like markup is text.
  const escaped = heading.replace(CODE_SPAN, (_all, _ticks, code) =>
    code.trim().replace(/[_<&[\]]/g, (mark) => `&#${mark.codePointAt(0)};`),
  );
  return escaped
    .replace(/!\[[^\]]*\]\([^)]*\)|<\/?[a-z][^<>]*>/gi, "")
    .replace(/\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])/g, "$1")
    .replace(/(?<![\w\\])(_+)(\S.*?)\1(?!\w)/g, "$2")
    .replace(/&(?:#(\d{1,5})|(\w+));/g, (_all, code, name) =>
      code ? String.fromCodePoint(Number(code)) : (ENTITIES[name] ?? "\uFFFD"),
    );
}

function linksOf(prose) {
  const written = (pattern) =>
    [...prose.matchAll(pattern)].map((match) => ({ index: match.index, target: match.at(-1) ?? match.at(-2) }));
  const normal = (label) => label.trim().replace(/\s+/g, " ").toLowerCase();
  const definitions = [...prose.matchAll(DEFINITION)];
  const targets = new Map(
    definitions.toReversed().map(([, label, inAngles, bare]) => [normal(label), inAngles ?? bare]),
  );
  const used = new Set();
  const references = [];
  for (const { 1: text, 2: label, index } of prose.matchAll(REFERENCE)) {
    const target = targets.get(normal(label || text));
    used.add(target);
    if (target !== undefined) references.push({ index, target });
    // With no second pair of brackets, an unknown label is ordinary text.
    else if (label !== undefined) references.push({ index, label: label || text });
  }
  const unused = written(DEFINITION).filter(({ target }) => !used.has(target));
  return [...written(INLINE_LINK), ...written(HTML_LINK), ...references, ...unused];
}
