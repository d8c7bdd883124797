const MAX_DEPTH = 50;
const POINT = /^(not )?ok(?: +(\d+))?(?: +-(?= |$))?(?: (.*))?$/;
const PLAN = /^1\.\.(\d+) *(?:#.*)?$/;
/** How `prove -v` announces a script. */
const HEADING = /^(?:\[[\d:]+\] )?(\S+) \.{2,} ?(skipped: .*)?$/;

export interface Point {
  ok: boolean;
  title: string;
  /** It has a SKIP or TODO directive. */
  isSkipped: boolean;
  /** The YAML block and the comments that follow it. */
  diagnostics: string[];
  subtests?: Stream;
}

/** The output of one producer, or of one subtest. */
export interface Stream {
  file?: string;
  points: Point[];
  plan?: { count: number; isLast: boolean };
  bailOut?: string;
  /** Lines that are not TAP, such as a crash's message. */
  noise: string[];
}

export function isComplete({ plan, points, bailOut }: Stream): boolean {
  return bailOut === undefined && plan?.count === points.length;
}

/**
 * Reads TAP 12 to 14. A loop over scripts, or `prove -v`, prints several streams in a row, and each is returned apart.
 * tap-parser would not do: it ignores every stream after the first and still reports success, counts prove's own "ok"
 * lines as tests, and stops reading at a line with a carriage return in it, such as a progress bar's.
 */
export function parseStreams(output: string, isFile: (path: string) => boolean): Stream[] {
  const reader = new Reader(isFile);
  for (const line of output.split(/\r?\n/)) reader.read(line);
  return reader.streams.filter(({ file, plan, points, bailOut }) => file || plan || points.length > 0 || bailOut);
}

class Reader {
  #top = emptyStream();
  readonly streams = [this.#top];
  readonly #isFile: (path: string) => boolean;
  /** The subtests that no test point has closed yet, by depth. */
  readonly #open = new Map<number, Stream>();
  #last?: Point;
  #yamlIndent?: number;

  constructor(isFile: (path: string) => boolean) {
    this.#isFile = isFile;
  }

  read(line: string): void {
    const text = line.trim();
    const indent = line.length - line.trimStart().length;
    if (this.#readYaml(text, indent) || (indent === 0 && this.#readBoundary(text))) return;
    const depth = indent / 4;
    const isTap = Number.isInteger(depth) && depth <= MAX_DEPTH;
    const [point, plan] = isTap ? [text.match(POINT), text.match(PLAN)] : [];
    if (point) this.#addPoint(depth, point);
    else if (plan) this.#addPlan(depth, Number(plan[1]));
    else if (isTap && text === "}") this.#closeBuffered(depth);
    else if (/^Bail out!/i.test(text)) this.#top.bailOut = text;
    else if (text.startsWith("#")) (this.#last?.ok === false ? this.#last.diagnostics : this.#top.noise).push(text);
    else this.#top.noise.push(text);
  }

  #readYaml(text: string, indent: number): boolean {
    if (this.#yamlIndent === undefined) {
      if (text !== "---" || indent === 0 || !this.#last) return false;
      this.#yamlIndent = indent;
      return true;
    }
    const isInside = text === "" || indent >= this.#yamlIndent;
    if (!isInside || (text === "..." && indent === this.#yamlIndent)) this.#yamlIndent = undefined;
    else this.#last?.diagnostics.push(text);
    return isInside;
  }

  #readBoundary(text: string): boolean {
    const [, file, skipped] = text.match(HEADING) ?? [];
    if (file && this.#isFile(file)) {
      this.#begin(file);
      if (skipped) this.#addPlan(0, 0);
      return true;
    }
    if (/^TAP version \d+$/.test(text)) {
      if (this.#top.plan || this.#top.points.length > 0) this.#begin();
      return true;
    }
    // prove's own verdict on a script looks like one more test.
    return this.#top.file !== undefined && /^ok( +\d+ ms.*)?$/.test(text) && isComplete(this.#top);
  }

  #begin(file?: string): void {
    this.#top = { ...emptyStream(), file };
    this.streams.push(this.#top);
    this.#open.clear();
    this.#last = undefined;
  }

  #streamAt(depth: number): Stream {
    if (depth === 0) return this.#top;
    const stream = this.#open.get(depth) ?? emptyStream();
    this.#open.set(depth, stream);
    return stream;
  }

  /** node-tap may print a point first, and then its subtests in braces. */
  #closeBuffered(depth: number): void {
    const point = this.#streamAt(depth).points.at(-1);
    if (point && this.#open.has(depth + 1)) point.subtests = this.#open.get(depth + 1);
    this.#open.delete(depth + 1);
  }

  #addPlan(depth: number, count: number): void {
    if (depth === 0 && this.#top.plan) this.#begin();
    const stream = this.#streamAt(depth);
    stream.plan = { count, isLast: stream.points.length > 0 };
  }

  #addPoint(depth: number, [, not, number, rest = ""]: RegExpMatchArray): void {
    const subtests = this.#open.get(depth + 1);
    this.#open.delete(depth + 1);
    if (depth === 0 && (this.#top.plan?.isLast || (number === "1" && this.#top.points.length > 0))) this.#begin();
    // Some producers put a duration after the title, which would make it a new test in every run.
    const end = rest.search(/(?<!\\)# {0,8}(skip|todo|time=)|( in \d+ms)$/i);
    const title = (end < 0 ? rest : rest.slice(0, end)).trim().replaceAll(/\\([\\#])/g, "$1");
    const isSkipped = /(?<!\\)# {0,8}(skip|todo)/i.test(rest);
    this.#last = { ok: !not, title, isSkipped, diagnostics: [], subtests };
    this.#streamAt(depth).points.push(this.#last);
  }
}

function emptyStream(): Stream {
  return { points: [], noise: [] };
}
