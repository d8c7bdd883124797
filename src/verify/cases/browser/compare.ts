/**
 * This is about ten screens of 2560x1600. The limit is needed because a PNG of a few kilobytes can unpack to gigabytes.
 */
const MAX_PIXELS = 41_000_000;

export interface Difference {
  isWithinTolerance: boolean;
  summary: string;
  /** The pixels that differ, marked in red. */
  image?: Buffer;
}

/** Pixels that differ only by anti-aliasing, or too little to see, are not counted. */
export async function compareImages(approved: Buffer, taken: Buffer, tolerance: number): Promise<Difference> {
  const [width, height] = readPngSize(taken);
  const [size, approvedSize] = [`${width}x${height}`, readPngSize(approved).join("x")];
  if (size !== approvedSize) return { isWithinTolerance: false, summary: `it is ${size} pixels, not ${approvedSize}` };
  const total = width * height;
  if (total > MAX_PIXELS) throw new Error(`it has more than ${MAX_PIXELS} pixels`);

  const [{ PNG }, { default: pixelmatch }] = await Promise.all([import("pngjs"), import("pixelmatch")]);
  const marked = new PNG({ width, height });
  const different = pixelmatch(PNG.sync.read(approved).data, PNG.sync.read(taken).data, marked.data, width, height);
  return {
    isWithinTolerance: different / total <= tolerance,
    summary: `${different} of ${total} pixels differ (${formatPercent(different / total)})`,
    ...(different > 0 && { image: PNG.sync.write(marked) }),
  };
}

/** Read from the header, without unpacking the image. */
function readPngSize(png: Buffer): [width: number, height: number] {
  if (png.length < 24 || png.toString("latin1", 1, 4) !== "PNG") throw new Error("it is not a PNG file");
  return [png.readUInt32BE(16), png.readUInt32BE(20)];
}

export function formatPercent(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}
