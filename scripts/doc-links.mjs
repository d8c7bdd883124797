import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { readPage } from "./markdown.mjs";

// Installed or generated. They are named here because there may be no git to ask.
const NOT_OURS = new Set([".git", "node_modules", "dist", ".hearsay", ".counterparts"]);
const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i;

/** Every Markdown page under `root`, by path, with its anchors and its relative links resolved to `path` and `anchor`. */
export function readPages(root) {
  return new Map(
    markdownFiles(root, "")
      .sort()
      .map((page) => {
        const { anchors, links } = readPage(readFileSync(join(root, page), "utf8"));
        const relative = links.filter(({ target }) => !EXTERNAL.test(target ?? ""));
        return [page, { anchors, links: relative.map((link) => ({ ...link, ...destination(root, page, link) })) }];
      }),
  );
}

/** One line for each link that leads nowhere. */
export function brokenLinks(root) {
  const pages = readPages(root);
  return [...pages].flatMap(([page, { links }]) =>
    links.flatMap((link) => {
      const fault = faultOf(root, pages, link);
      return fault ? [`${page}:${link.line}: ${link.target ?? `[${link.label}]`} ${fault}`] : [];
    }),
  );
}

function markdownFiles(root, folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) return NOT_OURS.has(entry.name) ? [] : markdownFiles(root, path);
    return entry.isFile() && /\.(?:md|markdown)$/i.test(path) ? [path] : [];
  });
}

function destination(root, page, { target }) {
  if (target === undefined) return {};
  const [address, anchor = ""] = target.split("#");
  const file = decoded(address.split("?")[0]);
  const path = file === "" ? page : posix.join(file.startsWith("/") ? "." : posix.dirname(page), file);
  // A folder is shown with its README.
  const readme = posix.join(path, "README.md");
  return { path: existsSync(join(root, readme)) ? readme : path, anchor: decoded(anchor) };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function faultOf(root, pages, { path, anchor }) {
  if (path === undefined) return "is not defined";
  if (path.split("/")[0] === "..") return "leaves the project";
  if (!existsAsSpelt(root, path)) return "does not exist";
  if (anchor === "" || anchor === "top" || !pages.has(path)) return undefined;
  return pages.get(path).anchors.has(anchor) ? undefined : "has no such anchor";
}

/** Some disks ignore case, and GitHub does not. */
function existsAsSpelt(root, path) {
  const names = path.split("/").filter((name) => name !== "" && name !== ".");
  return (
    existsSync(join(root, path)) &&
    names.every((name, depth) => readdirSync(join(root, ...names.slice(0, depth))).includes(name))
  );
}
