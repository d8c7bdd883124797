/** Text that is near to a secret or a contact in its name or its look, and has to stay. ¶ is a line end. */
export const ORDINARY = `
Broken since 3f786850e387550fdab836ed7e6dc881de23001b in 10.0.19045.3803 on 2026-10-20 09:00:00 +0800
git clone git@github.com:owner/name.git, or ssh://deploy@example.com/srv/app
ssh -p 2222 deploy@example.com
250-AUTH XOAUTH2 PLAIN, then net user ada /delete and adduser ada sudo, adduser -D app1 or adduser pi i2c
Palabra clave: configuraciones, enclave: sgx2build
Password for 'https://example.com': ¶fatal: Authentication failed
npm i react@18.2.0 @types/node@latest; icon@2x.png is blurry
pkg@1.0.0-beta.rc, pkg@2.0.0-next.dev, icon@2x.avif and actions/checkout@v4.x
this@MainActivity.finish() and this@Outer.name and return@forEach.also
getty@tty1.service failed, and y = W@x.T
http://localhost:3000/@vite/client gives 404 from 192.168.100.200
http://[::1]:5173/@fs/src/x
The password: field is empty and the token expired. Bearer authentication fails.
error: unexpected token: \`static_methods\`
Invalid token: signature_verification_failed
let token = parser.next(); password=$DB_PASSWORD; token: string; max_tokens: 4096
Order 1234567890 took 1700000000 ms, +1 from me, see task-runner-configuration-file
The key is missing_translation_for_utf8_v2 and my password is wrong; the password reset fails
Sizes 4096 4096 4096 4097, pass --release, 微信：8.0.44 打不开
PWD=/home/user/project
duplicate key 550e8400-e29b-41d4-a716-446655440000
cache key: c80ac6c94d5933738cc865a2809eeb7c9dfa2dc0
Idempotency-Key: 550e8400-e29b-41d4-a716-446655440000
{"key": "550e8400-e29b-41d4-a716-446655440000"}
session id: 550e8400-e29b-41d4-a716-446655440000
eos_token=<|im_end|>
pad_token="[PAD]"
--- PASS: Test1abc (0.00s)
PASS src/login2fa.test.ts
render_pass=shadow
make check-rpass TESTNAME=foo, in test/run-pass --target=i686
token::intern("a1"), llvm::FunctionPass::run2(f)
from keys import (¶    Ed448PrivateKey,¶    Ed448PublicKey,¶)
cannot open /tmp/d5lF0kcJw3ifff0Wtemp_workspace/src
[redacted: GitHub token] error404x, [redacted: phone number] 1234567
bypass=true compass: north2
password: \${{ secrets.DB_PASSWORD }}
password: "{{ vault_db_password }}"
API_KEY=<your-api-key>
API_KEY=your_api_key_here
token: ghp_${"x".repeat(36)}
token: 0x7ffee4b2c8a0
password: ********
Authorization: Bearer \${token}
Authorization: Bearer YOUR_TOKEN
postgres://user:password@localhost/db
postgres://app:\${DB_PASSWORD}@db/app
PASSWORD_FILE=/run/secrets/db
password_min_length = 12
PASSWORD_HASHER=argon2id
password_encryption = scram-sha-256
secretName: tls-cert-2024
secretKeyRef:¶  name: db-credentials¶  key: password
token_type: bearer
token_url: https://example.com/oauth2/token
private_key: ./certs/server.key
password = request.form["password"]
password = getpass("Password: ")
const password = userInput;
self.password = password
connect(user=user, password=db_pass)
api_key = os.getenv("OPENAI_API_KEY")
password: Optional[str] = None
password: z.string().min(8)
password: String,
fields = ["username", "password", "email"]
"password": "Password"
"password": "This field is required"
"password": ["is too short"]
<input type="password" name="password" placeholder="Enter it">
Password: required
Password: at least 8 characters
Password:¶Permission denied
Enter password:¶ERROR 1045 (28000): Access denied (using password: YES)
[sudo] password for ada: ¶Sorry, try again.
### Password¶¶_No response_
The password is case-sensitive.
My password is correct but login fails.
My password is 12 characters long
The password is hashed with SHA256, and the key is ed25519.
I use 1Password for my password manager
The --password flag is ignored
Password reset fails on iPhone12
密码错误，无法登录
密码：不正确
密码长度为8位
docker run -p 8080:80 -u 1000:1000 app
mkdir -p build/x86_64 && cargo test -p core2
mysql -u root -p shop
Cookie: lang=en; theme=dark
credentials: "include"
id-token: write
token: Ident("foo_bar")
primary key: user_id, sort key: created_at
key: Ctrl+Shift+F12
KeyError: 'access_token'
keyCode: 13, exit code: 137, error code: 0x80070005
public key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl
"integrity": "sha512-o5sSPKEkg/DIQNmH43V0/uerLrpzVedkUh8tGNvaeXpfpuwjKenlSox/2O/BTlZUtEe+JG7s5YhEz608PlAHRA=="
The token broke in commit 3f786850e387550fdab836ed7e6dc881de23001b
request id: req_8Hq2LmZx7Tb4KdR9sNy3WcF1
https://docs.example.com/d/1q7Lw2ZxV9mTb4KdR8sNy3HcFq7Lw2ZxV9mTb4KdR8sN/edit
_ZN4core3ptr13drop_in_place17h8f3a2b1c9d4e5f60E
The file must start with -----BEGIN PRIVATE ${"KEY"}----- and does not
sk-learn-compatible-estimator-wrapper
iPhone 15 17.4.1, phone: Pixel 8, mobile 2024-01-15
+1234 -567 lines, offset +0x1234, UTC+05:30
pin 13 is high, so pin numpy to 1.26
timestamp 4242424242424242 in trace id 1234567890123456789
`
  .trim()
  .split("\n")
  .map((line) => line.replaceAll("¶", "\n"));
