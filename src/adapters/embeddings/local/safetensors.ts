import { fstatSync, openSync, readSync } from "node:fs";
import { z } from "zod";

const MOST_HEADER_BYTES = 16 * 1024 * 1024;
const WIDTHS: Record<string, number> = { F32: 4, F16: 2, BF16: 2 };

const Entry = z.object({
  dtype: z.string(),
  shape: z.array(z.int().min(0)),
  data_offsets: z.tuple([z.int().min(0), z.int().min(0)]),
});
type Entry = z.infer<typeof Entry>;

/** A file of weights, read piece by piece: the table of words, which is most of it, never has to be in memory. */
export class Safetensors {
  readonly #file: number;
  readonly #start: number;
  readonly #entries = new Map<string, Entry>();

  /** The file stays open until its thread ends. */
  constructor(path: string) {
    this.#file = openSync(path, "r");
    const length = Number(this.#read(0, 8).readBigUInt64LE());
    if (length > MOST_HEADER_BYTES) throw new Error("model.safetensors is not a safetensors file");
    this.#start = 8 + length;
    const room = fstatSync(this.#file).size - this.#start;
    const header = z.record(z.string(), z.unknown()).parse(JSON.parse(this.#read(8, length).toString()));
    for (const [name, value] of Object.entries(header)) {
      if (name === "__metadata__") continue;
      const entry = Entry.parse(value);
      if (entry.data_offsets[1] > room) throw new Error("model.safetensors is cut short");
      this.#entries.set(name.replace(/^(bert|roberta)\./, ""), entry);
    }
  }

  tensor(name: string): Float32Array {
    const { dtype, data_offsets } = this.#entry(name);
    return decodeFloats(dtype, this.#read(this.#start + data_offsets[0], data_offsets[1] - data_offsets[0]));
  }

  row(name: string, index: number): Float32Array {
    const { dtype, shape, data_offsets } = this.#entry(name);
    const [rows = 0, columns = 0] = shape;
    if (index >= rows) throw new Error(`${name} has no row ${index}, so the tokenizer belongs to another model`);
    const length = columns * (WIDTHS[dtype] ?? 0);
    return decodeFloats(dtype, this.#read(this.#start + data_offsets[0] + index * length, length));
  }

  #entry(name: string): Entry {
    const entry = this.#entries.get(name);
    if (!entry) throw new Error(`model.safetensors has no ${name}`);
    if (!WIDTHS[entry.dtype]) throw new Error(`${name} is of type ${entry.dtype}, not F32, F16 or BF16`);
    return entry;
  }

  #read(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    if (readSync(this.#file, bytes, 0, length, position) < length) throw new Error("model.safetensors is cut short");
    return bytes;
  }
}

function decodeFloats(dtype: string, { buffer, length }: Buffer): Float32Array {
  if (dtype === "F32") return new Float32Array(buffer, 0, length / 4);
  const halves = new Uint16Array(buffer, 0, length / 2);
  if (dtype === "F16") return Float32Array.from(halves, decodeFloat16);
  const bits = new Uint32Array(halves);
  for (let at = 0; at < bits.length; at++) bits[at] = (bits[at] ?? 0) << 16;
  return new Float32Array(bits.buffer);
}

function decodeFloat16(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -size : size;
}
