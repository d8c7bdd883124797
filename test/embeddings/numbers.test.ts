import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Safetensors } from "../../src/adapters/embeddings/local/safetensors.ts";
import { SketchIndex } from "../../src/stages/grouping/meaning/sketches.ts";
import { folder } from "../support/repository.ts";

function weightsFile(dtype: string, data: ArrayBufferView, keptBytes?: number) {
  const header = Buffer.from(
    JSON.stringify({ "bert.w": { dtype, shape: [2, 2], data_offsets: [0, data.byteLength] } }),
  );
  const bytes = Buffer.concat([Buffer.alloc(8), header, new Uint8Array(data.buffer)]);
  bytes.writeUInt32LE(header.length);
  const file = join(folder(), "model.safetensors");
  writeFileSync(file, bytes.subarray(0, keptBytes));
  return file;
}

test.each([
  ["F32", Float32Array.of(1, -2, 0.5, 0)],
  ["F16", Uint16Array.of(0x3c00, 0xc000, 0x3800, 0)],
  ["BF16", Uint16Array.of(0x3f80, 0xc000, 0x3f00, 0)],
])("weights in %s are read whole and by row, and refused when cut short", (dtype, data) => {
  const weights = new Safetensors(weightsFile(dtype, data));
  expect([...weights.tensor("w")]).toEqual([1, -2, 0.5, 0]);
  expect([...weights.row("w", 1)]).toEqual([0.5, 0]);
  expect(() => weights.row("w", 2)).toThrow("no row 2");
  for (const kept of [0, 20, -1]) expect(() => new Safetensors(weightsFile(dtype, data, kept))).toThrow("cut short");
});

test("the sketches found are those that differ in the fewest bits", () => {
  const sketch = fc.uint8Array({ minLength: 8, maxLength: 8 });
  const property = fc.property(
    fc.array(sketch, { maxLength: 40 }),
    sketch,
    fc.integer({ min: 1, max: 20 }),
    (all, query, most) => {
      const index = new SketchIndex(all.length, 8);
      for (const [id, each] of all.entries()) index.add(`${id}`, each);
      const distances = all.map(
        (each) =>
          [...each]
            .map((byte, at) => (byte ^ query[at]).toString(2))
            .join("")
            .replaceAll("0", "").length,
      );
      const rising = (numbers: number[]) => numbers.toSorted((a, b) => a - b);
      expect(rising(index.nearest(query, most).map((id) => distances[Number(id)]))).toEqual(
        rising(distances).slice(0, most),
      );
    },
  );
  fc.assert(property, { seed: 6 });
});
