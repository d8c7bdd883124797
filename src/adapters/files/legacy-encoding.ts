const WESTERN = "windows-1252";
const LATIN = /^(windows-125[024]|ISO-8859-[129])$/;

/**
 * Where each East Asian encoding keeps its everyday characters, as lead and trail bytes. Text in one of them
 * seldom strays from its own range, and often from the others'. The narrowest come first, to win ties.
 */
const EVERYDAY: readonly [encoding: string, pair: RegExp][] = [
  ["shift_jis", /[\x81-\x83\x88-\x98][\x40-\xfc]/],
  ["euc-kr", /[\xa1\xb0-\xc8][\xa1-\xfe]/],
  ["gb18030", /[\xa1\xa3\xb0-\xd7][\xa1-\xfe]/],
  ["euc-jp", /[\xa1\xa4\xa5\xb0-\xcf][\xa1-\xfe]/],
  ["big5", /[\xa1\xa4-\xc6][\x40-\x7e\xa1-\xfe]/],
];

/**
 * The encoding of text that is not Unicode. chardet needs a few paragraphs, and a file may have only a few words
 * outside ASCII, so the shape of those words is asked first.
 */
export async function guessLegacyEncoding(sample: Buffer): Promise<string> {
  const text = sample.toString("latin1", 0, 64 * 1024);
  const highBytes = text.replace(/[^\x80-\xff]/g, "").length;
  // Accents stand alone or in twos among ASCII letters; other scripts come in runs.
  const runs = text.match(/(?:[\x80-\xff][\x40-\xff]){2,}[\x80-\xff]?/g) ?? [];
  const inRuns = runs.filter((run) => /[\x80-\xff]{3}|[\x81-\x83].[\x81-\x83]/.test(run)).join("").length;
  const isLatin = inRuns * 2 < highBytes;
  if (isLatin && highBytes < 40) return WESTERN;

  const eastAsian = isLatin ? undefined : eastAsianEncoding(text);
  if (eastAsian) return eastAsian;

  const [{ default: chardet }, { default: iconv }] = await Promise.all([import("chardet"), import("iconv-lite")]);
  const match = chardet
    .analyse(sample)
    .find(({ name }) => LATIN.test(name) === isLatin && !name.startsWith("UTF") && iconv.encodingExists(name));
  if (!match) return isLatin ? WESTERN : "windows-1251";
  return match.name === "ISO-8859-1" ? WESTERN : match.name;
}

function eastAsianEncoding(text: string): string | undefined {
  const pairs = text.match(/[\x80-\xff][\s\S]/g) ?? [];
  const shares = EVERYDAY.map(([encoding, everyday]) => ({
    encoding,
    share: pairs.filter((pair) => everyday.test(pair)).length / pairs.length,
  }));
  const most = Math.max(...shares.map(({ share }) => share));
  return most < 0.85 ? undefined : shares.find(({ share }) => share >= most - 0.02)?.encoding;
}
