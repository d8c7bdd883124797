import { parse } from "smol-toml";
import { z } from "zod";
import type { Tree } from "../runner.ts";

const Table = z.record(z.string(), z.unknown()).catch({});
const List = z.array(z.unknown()).catch([]);

/** A broken file counts as empty: the installer will report it better than detection can. */
export async function readPyproject(tree: Tree, path = "pyproject.toml"): Promise<unknown> {
  const text = await tree.read(path);
  try {
    return parse(text ?? "");
  } catch {
    return {};
  }
}

export function valueAt(document: unknown, path: string): unknown {
  return path.split(".").reduce((value, key) => Table.parse(value)[key], document);
}

export function keysAt(document: unknown, path: string): string[] {
  return Object.keys(Table.parse(valueAt(document, path)));
}

export function listAt(document: unknown, path: string): unknown[] {
  return List.parse(valueAt(document, path));
}
