// Writes just enough of ONNX's protobuf to describe a model. Field numbers are those of onnx.proto.

const FLOAT = 1;
const UINT8 = 2;
const INT64 = 7;
const IR_VERSION = 8;
const OPERATOR_SETS = { "": 17, "com.microsoft": 1 };

type Values = Float32Array | Uint8Array | BigInt64Array;
type Attribute = { int: number } | { float: number };

function varint(value: number): Buffer {
  const bytes: number[] = [];
  let rest = value;
  for (; rest > 127; rest = Math.floor(rest / 128)) bytes.push((rest % 128) | 128);
  return Buffer.from([...bytes, rest]);
}

const integer = (field: number, value: number): Buffer => Buffer.concat([varint(field * 8), varint(value)]);
const text = (field: number, value: string): Buffer => nested(field, Buffer.from(value));

function nested(field: number, ...parts: Uint8Array[]): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat([varint(field * 8 + 2), varint(length), ...parts]);
}

function attribute(name: string, value: Attribute): Buffer {
  if ("int" in value) return nested(5, text(1, name), integer(3, value.int), integer(20, 2));
  const float = Buffer.from([2 * 8 + 5, 0, 0, 0, 0]);
  float.writeFloatLE(value.float, 1);
  return nested(5, text(1, name), float, integer(20, 1));
}

/** Each method returns the name of the value that it makes, for use as another's input. */
export class OnnxGraph {
  readonly #parts: Buffer[] = [];

  constant(values: Values, shape: number[] = [values.length]): string {
    const name = `constant${this.#parts.length}`;
    const type = values instanceof Float32Array ? FLOAT : values instanceof Uint8Array ? UINT8 : INT64;
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const sizes = shape.map((size) => integer(1, size));
    this.#parts.push(nested(5, ...sizes, integer(2, type), text(8, name), nested(9, bytes)));
    return name;
  }

  /** `operator` is `Add`, or with its domain, `com.microsoft:Gelu`. */
  node(operator: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    const name = `value${this.#parts.length}`;
    const [type = "", domain = ""] = operator.split(":").reverse();
    const settings = Object.entries(attributes).map(([key, value]) => attribute(key, value));
    const sources = inputs.map((input) => text(1, input));
    this.#parts.push(nested(1, ...sources, text(2, name), text(4, type), ...settings, text(7, domain)));
    return name;
  }

  /** The whole model. Its one input and one output are floats of any shape. */
  model(input: string, output: string): Uint8Array {
    const port = (field: number, name: string): Buffer =>
      nested(field, text(1, name), nested(2, nested(1, integer(1, FLOAT))));
    const sets = Object.entries(OPERATOR_SETS).map(([name, version]) => nested(8, text(1, name), integer(2, version)));
    const graph = nested(7, ...this.#parts, text(2, "encoder"), port(11, input), port(12, output));
    return Buffer.concat([integer(1, IR_VERSION), graph, ...sets]);
  }
}
