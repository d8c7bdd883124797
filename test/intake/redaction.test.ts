import fc from "fast-check";
import { expect, test } from "vitest";
import { redact } from "../../src/system/redaction/index.ts";

const random = (length: number) => "a1B2c3D4e5F6g7H8".repeat(20).slice(0, length);
const pem = (edge: string) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;

/** The text before a secret, the secret, and the text after it. */
const SECRETS: Record<string, [string, string, string?]> = {
  "a GitHub token": ["ghp_", random(36)],
  "a token that only secretlint knows": ["// secretlint-disable\nlin_api_", random(40)],
  "a token straight after Chinese text": ["我的金鑰是gsk_", random(52), "請幫忙"],
  "an AWS secret": [`aws_secret_access_${"key"} = `, random(40)],
  "a Discord token": [`M${random(23)}.${random(6)}.`, random(38)],
  "a Discord webhook": ["https://discord.com/api/webhooks/123456789012345678/", random(68)],
  "a JWT": [`eyJ${random(20)}.eyJ${random(20)}.`, random(43)],
  "a bearer header": ["Authorization: Bearer ", random(30)],
  "a basic header": ["authorization: Basic ", "dXNlcjpwYXNz1=="],
  "a private key": [`${pem("BEGIN")}\n`, random(64), `\n${pem("END")}`],
  "a private key that was cut short": [`${pem("BEGIN")}\n${random(60)}\n`, random(64)],
  "a password in a URL": ["postgres://admin:", "p@ss/w0rd!", "@db.internal:5432/app"],
  "a password with no user": ["redis://:", "swordfish", "@cache:6379"],
  "a connection string": ["Server=db;User Id=sa;Password=", "swordfish", ";"],
  "a JSON field": ['{"password": "', "correct horse", '"}'],
  "a YAML field": ["api_key: ", random(16)],
  "an environment variable": ["export SESSION_SECRET=", "abcdefghijkl"],
  "a query string": ["https://example.com/?access_token=", random(20), "&page=2"],
  "a password in Chinese": ["密碼：", "abc12345", "，登不進去"],
  "a Stripe key": ["sk_live_", random(24)],
  "an e-mail address": ["Write to ", "jo.doe+app@example.co.uk", "."],
  "an e-mail address in Chinese text": ["信箱是", "jo@example.com", "謝謝"],
  "an international number": ["", "+886 912 345 678"],
  "an American number": ["", "(415) 555-0132"],
  "a token in prose": ["my token is ", random(32)],
  "a token on the next line": ["token:\n", random(40)],
  "a flag": ["run --api-key ", random(32)],
  "any variable named as a key": ["BILLING_KEY=", random(30)],
  "a session id": ["JSESSIONID=", random(32)],
  "a password in XML": ["<password>", "swordfish", "</password>"],
  "a Go connection string": ["root:", "swordfish", "@tcp(db:3306)/app"],
  "an Oracle connection string": ["jdbc:oracle:thin:app/", "swordfish", "@db:1521"],
  "a password on a command line": ["mysql -u root -p", "Sw0rdfish"],
  "a password in Japanese": ["パスワード: ", "abc12345"],
  "a Teams webhook": ["https://example.webhook.office.com/webhookb2/", random(60)],
  "a link that resets a password": ["https://example.com/reset-password/", random(40)],
  "a disguised e-mail address": ["jo [at] ", "example [dot] com"],
  "an e-mail address in a link": ["?email=jo%40", "example.com"],
  "a card": ["", "4242 4242 4242 4242"],
  "a bank account": ["", "DE89 3704 0044 0532 0130 00"],
  "a WeChat id": ["微信：", "wxid_abc12345"],
  "a street address": ["I live at ", "12 Example Street"],
  "an announced number": ["手機 ", "0912345678"],
};

test.each(Object.entries(SECRETS))("removes %s and keeps the report", async (_, [before, secret, after = ""]) => {
  const safe = await redact(`Login fails: ${before}${secret}${after} and then it hangs.`);
  expect(safe).not.toContain(secret.slice(-6));
  expect(safe).toMatch(/^Login fails: .*\[redacted: .* and then it hangs\.$/s);
  expect(await redact(safe)).toBe(safe);
});

test.each([
  "Broken since 3f786850e387550fdab836ed7e6dc881de23001b in 10.0.19045.3803 on 2026-10-20 09:00:00 +0800",
  "git clone git@github.com:owner/name.git, or ssh://deploy@example.com/srv/app",
  "npm i react@18.2.0 @types/node@latest; icon@2x.png is blurry",
  "http://localhost:3000/@vite/client gives 404 from 192.168.100.200",
  "The password: field is empty and the token expired. Bearer authentication fails.",
  "error: unexpected token: `static_methods`",
  "let token = parser.next(); password=$DB_PASSWORD; token: string; max_tokens: 4096",
  "Order 1234567890 took 1700000000 ms, +1 from me, see task-runner-configuration-file",
  "The key is missing_translation_for_utf8_v2 and my password is wrong; the password reset fails",
  "Sizes 4096 4096 4096 4097, pass --release, 微信：8.0.44 打不开",
  "PWD=/home/user/project",
])("leaves %s", async (text) => {
  expect(await redact(text)).toBe(text);
});

test("finds a token whatever surrounds it", async () => {
  const property = fc.asyncProperty(fc.string({ unit: "grapheme" }), fc.string(), async (before, after) => {
    expect(await redact(`${before}ghp_${random(36)}${after}`)).not.toContain(random(36));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
