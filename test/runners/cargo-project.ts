export const manifest = (name: string, rest = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2024"\n${rest}`;

export const DIGITS = "#[test] fn has_digits() { assert_eq!(digits(), 2); }";
export const cart = ({ total = "cents * count", digits = 2, tests = DIGITS, docs = "" }) => ({
  "src/lib.rs": `${docs}pub fn total(cents: u32, count: u32) -> u32 { ${total} }
pub fn digits() -> u32 { ${digits} }
#[cfg(test)]
mod tests { use super::*; ${tests} }
`,
});
export const START = { "Cargo.toml": manifest("cart"), "hearsay.yaml": "sandbox: none\n", ...cart({ total: "cents" }) };
