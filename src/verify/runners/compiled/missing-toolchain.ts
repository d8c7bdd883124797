/** What each tool prints when the project asks for a version that is not installed, and what to tell the user. */
const SIGNS: ReadonlyArray<[RegExp, (version: string) => string]> = [
  [
    /requires go >= ([\d.]+\w*) \(running go|\bgo: download go([\d.]+\w*)/,
    (version) => `Go ${version}. Install it, or let the set-up download it with GOTOOLCHAIN=auto`,
  ],
  [
    /toolchain '([\w.-]+)' is not installed|syncing channel updates for '?([\w.-]+)[\s\S]*\berror: could not/,
    (name) => `the Rust toolchain ${name}. Run \`rustup toolchain install ${name}\``,
  ],
  [/requires rustc ([\d.]*\d)/, (version) => `Rust ${version} or later. Run \`rustup update\``],
  [/CMake ([\d.]+) or higher is required/, (version) => `CMake ${version} or later. Put one first on PATH`],
  [
    /(?:invalid (?:target|source) release: |release version )([\d.]*\d)|Cannot find a Java installation.*languageVersion=(\d+)/,
    (version) => `Java ${version}. Install that JDK, and point JAVA_HOME at it`,
  ],
  [
    /Source option ([\d.]+) is no longer supported/,
    (version) => `a JDK that still compiles Java ${version}. Install one, and point JAVA_HOME at it`,
  ],
];

/** Advice for a command that failed for want of a version of its compiler, if its log shows that. */
export function explainMissingToolchain(log: string): string | undefined {
  for (const [sign, describe] of SIGNS) {
    const version = log.match(sign)?.slice(1).find(Boolean);
    if (version) return `The project asks for what this machine lacks: ${describe(version)}.`;
  }
  return undefined;
}
