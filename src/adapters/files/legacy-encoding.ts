/** The encoding of text that is not Unicode. */
export async function guessLegacyEncoding(sample: Buffer): Promise<string> {
  const [{ default: chardet }, { default: iconv }] = await Promise.all([import("chardet"), import("iconv-lite")]);
  const match = chardet.analyse(sample).find(({ name }) => !name.startsWith("UTF") && iconv.encodingExists(name));
  return !match || match.name === "ISO-8859-1" ? "windows-1252" : match.name;
}
