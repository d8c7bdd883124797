/** Ten screens of 2560x1600. A PNG of a few kilobytes can unpack to gigabytes. */
const MOST_PIXELS = 41_000_000;

export interface Difference {
  isWithin: boolean;
  summary: string;
  /** The pixels that differ, marked in red. */
  image?: Buffer;
}

/** Pixels that differ only by anti-aliasing, or too little to see, are not counted. */
export async function differenceOf(approved: Buffer, taken: Buffer, tolerance: number): Promise<Difference> {
  const [width, height] = sizeOf(taken);
  const [size, approvedSize] = [`${width}x${height}`, sizeOf(approved).join("x")];
  if (size !== approvedSize) return { isWithin: false, summary: `it is ${size} pixels, not ${approvedSize}` };
  const total = width * height;
  if (total > MOST_PIXELS) throw new Error(`it has more than ${MOST_PIXELS} pixels`);

  const [{ PNG }, { default: pixelmatch }] = await Promise.all([import("pngjs"), import("pixelmatch")]);
  const marked = new PNG({ width, height });
  const different = pixelmatch(PNG.sync.read(approved).data, PNG.sync.read(taken).data, marked.data, width, height);
  return {
    isWithin: different / total <= tolerance,
    summary: `${different} of ${total} pixels differ (${percent(different / total)})`,
    ...(different > 0 && { image: PNG.sync.write(marked) }),
  };
}

/** Read from the header, without unpacking the image. */
function sizeOf(png: Buffer): [width: number, height: number] {
  if (png.length < 24 || png.toString("latin1", 1, 4) !== "PNG") throw new Error("it is not a PNG file");
  return [png.readUInt32BE(16), png.readUInt32BE(20)];
}

export function percent(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}
