// A package's tests compile together, so one that names a missing symbol would hide what all the others show.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const ERROR = /^(\S+\.go):(\d+):\d+: (.*)/gm;

/** Copies of test files that `go test -overlay` reads in place of the real ones. */
export class Overlay {
  #texts = new Map();
  /** The compiler names the copies in its errors. */
  #originals = new Map();
  #declarations;

  /** `declarations` has the text of each declaration that may be left out, by file. */
  constructor(declarations) {
    this.#declarations = declarations;
  }

  /** Leaves out what the compiler objects to. False if some error is in code that has to stay. */
  leaveOut(buildErrors) {
    const errors = [...buildErrors.matchAll(ERROR)].filter(([, , , message]) => message !== "too many errors");
    const before = [...this.#texts.values()].join();
    const isMended = errors.every(([, file, line, message]) =>
      this.#mend(this.#originals.get(resolve(file)) ?? resolve(file), Number(line), message),
    );
    return isMended && [...this.#texts.values()].join() !== before;
  }

  /** What is left of each file that was changed, by path. */
  get texts() {
    return Object.fromEntries(this.#texts);
  }

  /** Returns the flag for `go test`. */
  write(folder) {
    const copies = [...this.#texts].map(([file, text], index) => {
      const copy = join(folder, `overlay-${index}.go`);
      writeFileSync(copy, text);
      this.#originals.set(copy, file);
      return [file, copy];
    });
    writeFileSync(join(folder, "overlay.json"), JSON.stringify({ Replace: Object.fromEntries(copies) }));
    return `-overlay=${join(folder, "overlay.json")}`;
  }

  /** Every line keeps its number. */
  #mend(file, line, message) {
    if (!this.#declarations[file]) return false;
    const original = readFileSync(file, "utf8");
    const text = this.#texts.get(file) ?? original;
    const unused = message.match(/^(".*") imported (?:as (\w+) )?and not used/);
    if (unused) {
      const [, path, alias] = unused;
      this.#texts.set(file, text.replace(alias ? `${alias} ${path}` : path, `_ ${path}`));
      return true;
    }
    const linesBefore = (offset) => original.slice(0, offset).split("\n").length;
    const broken = this.#declarations[file].find((each) => {
      const start = original.indexOf(each);
      return start >= 0 && linesBefore(start) <= line && line <= linesBefore(start + each.length);
    });
    if (broken) this.#texts.set(file, text.replace(broken, broken.replaceAll(/[^\n]/g, "")));
    return broken !== undefined;
  }
}
