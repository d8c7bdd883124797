export const MODULE = { "go.mod": "module example.com/cart\n\ngo 1.21\n", "hearsay.yaml": "sandbox: none\n" };
export const cart = (total = "cents", digits = 2) => `package cart
func Total(cents, count int) int { return ${total} }
func Digits() int { return ${digits} }
func First(all []int) int { return all[0] }
`;
export const tests = (body: string, ...imports: string[]) =>
  `package cart\nimport (${["testing", ...imports].map((name) => `"${name}"`).join("; ")})\n${body}\n`;

export const DIGITS = `func TestDigits(t *testing.T) { if Digits() != 2 { t.Fail() } }`;
export const START = { ...MODULE, "cart.go": cart(), "cart_test.go": tests(DIGITS) };
