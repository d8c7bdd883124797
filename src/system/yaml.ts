import { Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit, YAMLParseError } from "yaml";
import { z } from "zod";
import { type HearsayError, invalid, messageOf } from "../core/errors.ts";
import { explainIssues, keyPath, PARSE_OPTIONS } from "../core/parse/schema-issues.ts";

const SIZE_LIMIT = 1024 * 1024;

export interface YamlFile {
  name: string;
  content: string | Uint8Array;
  /** The code of the error that a fault in this file raises. */
  errorCode: string;
  /** Under these keys a null is kept as a value. Anywhere else it means that the key is not set. */
  dataKeys?: readonly string[];
  /** Keeps numbers and booleans as the text that was typed, so that a commit such as `0123456` stays a string. */
  asWritten?: boolean;
}

/** Reads a YAML file by a schema. An error names the file, and the line and key of every fault. */
export function parseYaml<Schema extends z.ZodType>(schema: Schema, file: YamlFile): z.output<Schema> {
  const fault = (message: string, hint = `Correct ${file.name} and try again; nothing was changed.`): HearsayError =>
    invalid(file.errorCode, message, hint);
  if (file.content.length > SIZE_LIMIT) throw fault(`${file.name} is larger than the limit of 1 MB.`);

  const lineCounter = new LineCounter();
  const document = yamlDocument(decodeText(file.content), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: "error",
  });
  const place = (offset: number): string => `${file.name}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const [syntax] = document.errors;
  if (syntax) {
    throw fault(
      `${place(syntax.pos[0])}: ${syntax.message}`,
      "Indent with spaces, give each key once, and put quotes around values that hold `: ` or start with `*`.",
    );
  }

  if (file.asWritten) {
    visit(document, {
      Scalar(key, node) {
        if (key !== "key" && node.value !== null) node.value = node.source;
      },
    });
  }

  let data: unknown;
  try {
    data = withoutEmptyKeys(document.toJS(), file.dataKeys ?? []) ?? {};
  } catch (error) {
    throw fault(`${file.name}: ${messageOf(error)}`, "Put quotes around values that start with `*` or `&`.");
  }
  const parsed = schema.safeParse(data, PARSE_OPTIONS);
  if (parsed.success) return parsed.data;
  const lines = explainIssues(parsed.error).map(({ path, message }) =>
    [place(findKeyOffset(document, path)), keyPath(path), message].filter(Boolean).join(": "),
  );
  throw fault(lines.join("\n"));
}

/** Parses YAML without throwing. Deep nesting overflows the library's stack, and is reported in `errors` too. */
export function yamlDocument(text: string, options: Parameters<typeof parseDocument>[1]): Document {
  // It makes an Error for each stray character, and their stacks would be most of the cost of a broken file.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    // YAML counts a lone CR as a line break. The library does not, and would let one comment swallow the file.
    return parseDocument(text.replace(/\r(?!\n)/g, "\n"), options);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const errors = [new YAMLParseError([0, 0], "IMPOSSIBLE", "It is nested too deeply")];
    return Object.assign(new Document(), { errors });
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export type YamlMap = Record<string, unknown>;

/** Returns undefined for text that is not a YAML map. Null, which stands for a missing file, gives an empty map. */
export function parseYamlMap(text: string | null): YamlMap | undefined {
  const document = yamlDocument(text ?? "", { merge: true, logLevel: "error" });
  try {
    const data: unknown = document.errors.length > 0 ? [] : (document.toJS() ?? {});
    return typeof data === "object" && !Array.isArray(data) ? (data as YamlMap) : undefined;
  } catch {
    return undefined;
  }
}

/** Windows editors and shells save UTF-16, with a byte order mark. */
export function decodeText(content: string | Uint8Array): string {
  if (typeof content === "string") return content;
  const encoding = content[0] === 0xff ? "utf-16le" : content[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(content);
}

/** A key whose children are all commented out reads as null, and means that it is not set. */
function withoutEmptyKeys(value: unknown, dataKeys: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutEmptyKeys(item, dataKeys));
  if (!z.core.util.isPlainObject(value)) return value;
  const set = Object.entries(value).filter(([, child]) => child !== null);
  return Object.fromEntries(
    set.map(([key, child]) => [key, dataKeys.includes(key) ? child : withoutEmptyKeys(child, dataKeys)]),
  );
}

/** Where the key at `path` is written, or else its nearest ancestor. */
function findKeyOffset(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : findKeyOffset(document, path.slice(0, -1));
}
