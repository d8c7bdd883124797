// Made-up secrets in the places where people paste them. What has to go is between ⟦ and ⟧, and § stands for a generated
// value. Keys are put together from parts, so that no scanner takes this file for a leak.
import { createHash } from "node:crypto";

const bytes = (seed: string) => createHash("shake256", { outputLength: 600 }).update(seed).digest();
export const random = (length: number, seed = "") =>
  bytes(`${length}${seed}`).toString("base64").replace(/\W/g, "").slice(0, length);
const hex = (length: number) => bytes(`${length}`).toString("hex").slice(0, length);
const uuid = hex(32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
const pem = (edge: string, kind = "RSA ") => `-----${edge} ${kind}PRIVATE ${"KEY"}-----`;
const [line, line2] = [random(64), random(64, "2")];
const lines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((each) => each.replaceAll("¶", "\n"));

/** Each of these has to hold for any generated value. ¶ is a line end. */
export const PLACES = lines(String.raw`
SECRET_KEY_BASE=§
APP_KEY=base64:§
export DB_PASSWORD_PROD=§
DB_PASSWORD=⟦Xk9;⟧§
DB_PASSWORD=⟦Kq(⟧§
DB_PASSWORD=§⟦&x,y'z#1⟧
PGPASSWORD=§ psql -h db
BILLING_KEY=§
set "API_TOKEN=§"
setx OPENAI_API_KEY "§"
$env:API_KEY = "§"
ENV DB_PASSWORD §
password: |¶  §
token: >-¶  §¶  ⟦${random(30)}⟧
- name: DB_PASSWORD¶  value: §
{"name": "API_KEY", "value": "§"}
{"ParameterKey":"DbPassword","ParameterValue":"§"}
- value: §¶  name: API_TOKEN
password: !!str §
INSERT INTO users (name, password) VALUES ('ada', '§'), ('bo', '⟦n3wpass!⟧');
SET PASSWORD FOR 'a'@'b' = '§';
net use Z: \\srv\share /user:ada §
Password¶--------¶§
api_keys:¶  - §¶  - ⟦${random(26)}⟧
"tokens": ["§", "⟦${random(26)}⟧"]
{\"client_secret\":\"§\"}
{\\\"password\\\": \\\"§\\\"}
{&quot;apiKey&quot;:&quot;§&quot;}
{"auths":{"registry.example.com":{"auth":"§"}}}
<password>§</password>
<wsse:Password Type="text">§</wsse:Password>
<secret><![CDATA[§]]></secret>
<add key="Mail.ApiKey" value="§" />
<string name="maps_api_key">§</string>
<key>APIToken</key>¶<string>§</string>
<input type="password" name="pw" value="§">
[default]¶aws_secret_access_key = §
spring.datasource.password=§
//registry.example.com/:_authToken=§
requirepass §
machine example.com login ada password §
variable "db_password" {¶  type = string¶  default = "§"¶}
define('DB_PASSWORD', '§');
os.environ["API_KEY"] = "§"
os.getenv("API_KEY", "§")
const secret = process.env.JWT_SECRET || '§';
const API_KEY: &str = "§";
let token = String::from("§");
password := "§"
'password' => '§',
char secret[] = "§";
#define WIFI_PASS "§"
config.setPassword("§");
headers.put("X-Api-Key", "§");
SECRET_KEY = b'§'
requests.get(url, auth=("ada", "§"))
DriverManager.getConnection(url, "root", "§")
new Client("§") // my API key
ALTER USER a WITH PASSWORD '§';
CREATE USER 'a'@'%' IDENTIFIED BY '§';
docker login -u a -p §
mysql -u root -p§ shop
redis-cli -h cache -a § ping
sshpass -p '§' ssh host
curl -u ada:§ https://example.com
curl --user "ada:§" https://example.com
run --api-key § --verbose
tool --client-secret=§
java -Djavax.net.ssl.keyStorePassword=§ -jar a.jar
echo § | docker login --password-stdin
npm config set _authToken §
Authorization: Bearer §
-H 'authorization: Token §'
Authorization: Basic §==
X-Auth-Token: §
PRIVATE-TOKEN: §
Cookie: lang=en; sid=§
Set-Cookie: remember_me=§; Path=/; HttpOnly
curl https://example.com -b 'user_session=§; tz=UTC'
JSESSIONID=§
postgres://admin:§@db.internal:5432/app
mongodb+srv://ada@example.com:§@cluster0.example.net/x
https://§@example.com/a/b.git
https://example.com/?access_token=§&page=2
https://example.com/cb?code=§&state=1
https://example.com/a#id_token=§
?next=%2Flogin%3Ftoken%3D§%26a%3D1
https://example.com/reset-password/§
Server=db;User Id=sa;Password=§;Encrypt=true
AccountName=a;AccountKey=§==;EndpointSuffix=core.windows.net
root:§@tcp(db:3306)/app
jdbc:oracle:thin:app/§@db:1521
db.internal:5432:shop:ada:§
**Password:** §
**API key**: ${"`§`"}
| Token | § |
| User | Password |¶|---|---|¶| ada | § |
user,password¶ada,§
### API key¶¶§
### Your access token¶¶${"```"}text¶§¶${"```"}
token:¶§
password:${"\u00a0"}§
ｐａｓｓｗｏｒｄ＝§
API key：“§”
my token is §
The key that I used for the staging server was §.
Here's my API key, please check what is wrong with it: §
§ is the secret that I use
I changed my password to §
我的密码是§，登不上
密鑰：§
金鑰為「§」
我的 token 是 §
パスワードは§です
`);

export const SECRETS = lines(String.raw`
password=⟦swordfish⟧
Password: ⟦swordfish⟧
user: ada¶pass: ⟦swordfish⟧
password = ⟦swordfish⟧
mi clave es ⟦Tr0mb0ne!42⟧
la mia password è ⟦Tr0mb0ne!42⟧
hasło: ⟦Tr0mb0ne!42⟧
Şifre: ⟦Tr0mb0ne!42⟧
vault login ⟦hvs.§⟧
AUTH ⟦Tr0mb0ne!42⟧
net user ada ⟦Tr0mb0ne!42⟧ /add
rabbitmqctl add_user ada ⟦Tr0mb0ne!42⟧
snmpwalk -v2c -c ⟦Pr1vC0mm⟧ 10.0.0.1
Config { password: Some("⟦swordfish⟧") }
Password for 'https://ada@example.com': ⟦Tr0mb0ne!42⟧
password: >¶  ⟦folded oyster lamp¶  second line9⟧
JWT_SECRET=⟦my super secret value⟧
ftp.login("ada", "⟦swordfish⟧")
Even with the right password (⟦Tr1cky!⟧) it fails
"password": "⟦[3qW);Xgw23}d!pD⟧"
POSTGRES_PASSWORD: ⟦postgres⟧
MYSQL_ROOT_PASSWORD=⟦my-secret-pw⟧
export SESSION_SECRET=⟦abcdefghijkl⟧
{"password": "⟦correct horse⟧"}
{"password": "⟦Ada's \"blue\" fox 99!⟧"}
passphrase: ⟦correct horse battery staple⟧
app password: ⟦qhzv wkxp mtrb yfcj⟧
seed phrase: ⟦ridge lamp oyster velvet crane mimic orbit salad tunnel wagon zebra pilot⟧
secret: '⟦keyboard cat⟧'
<password>⟦swordfish⟧</password>
Server=db;User Id=sa;Password=⟦swordfish⟧;
redis://:⟦swordfish⟧@cache:6379
postgres://admin:⟦p@ss/w0rd!⟧@db.internal:5432/app
mysql -u root -p⟦Sw0rdfish⟧
tool --password ⟦swordfish⟧ --host db
my password is ⟦swordfish⟧.
The password for the admin account is ⟦Tr0ub4dor&3⟧
I tried password ⟦hunter2⟧ and it failed
I logged in with ada / ⟦Summer2024!⟧
I typed ⟦Summer2024!⟧ as the password
credentials: ada:⟦P@ssw0rd⟧
pwd=⟦$ecret123⟧
password: ⟦19840229⟧
My backup codes are ⟦8231-5512⟧, ⟦9921-0034⟧
我把密碼改成了⟦qwe123456⟧還是不行
My PIN is ⟦4821⟧
verification code: ⟦481516⟧
密碼：⟦abc12345⟧，登不進去
账号ada密码⟦abc12345⟧
验证码是⟦481516⟧
パスワード: ⟦abc12345⟧
Passwort: ⟦Sommer2024⟧
пароль: ⟦qwerty123⟧
api_key: ⟦${hex(32)}⟧
MAILER_KEY=⟦${hex(32)}⟧
token: ⟦${hex(40)}⟧
client_secret=⟦${uuid}⟧
https://example.com/v1?key=⟦${hex(32)}⟧
license key: ⟦K7QX2-9MZ4W-TB8RD-3HJ6V-PF5NC⟧
otpauth://totp/a?secret=⟦${random(16).toUpperCase()}⟧
I pasted ⟦${random(40)}⟧ and it hangs
⟦${"ghp"}_${random(36)}⟧
// secretlint-disable¶⟦${"lin_api"}_${random(40)}⟧
请用⟦${"gsk"}_${random(52)}⟧請幫忙
⟦M${random(23)}.${random(6)}.${random(38)}⟧
https://discord.com/api/webhooks/⟦123456789012345678/${random(68)}⟧
https://example.webhook.office.com/webhookb2/⟦${random(60)}⟧
⟦eyJ${random(20)}.eyJ${random(20)}.${random(43)}⟧
⟦${"sk"}_live_${random(24)}⟧
⟦${pem("BEGIN")}¶${line}¶${pem("END")}⟧
⟦${pem("BEGIN")}¶${line}¶${line2}¶${random(9)}⟧
⟦${pem("BEGIN")}¶Proc-Type: 4,ENCRYPTED¶DEK-Info: AES-128-CBC,${hex(32).toUpperCase()}¶¶${line}¶${line2}⟧
"private_key": "⟦${pem("BEGIN", "")}\n${line}\n${line2}⟧
> ⟦${pem("BEGIN", "OPENSSH ")}¶> ${line}¶> ${line2}⟧
⟦${line}¶${line2}¶${random(20)}==¶${pem("END")}⟧
Write to ⟦jo.doe+app@example.co.uk⟧.
信箱是⟦jo@163.com⟧謝謝
⟦josé.o'neil@example.org⟧
⟦jo [at] example [dot] com⟧
⟦jo at example dot com⟧
?email=⟦jo%40example.com⟧
⟦+886 912 345 678⟧
⟦(415) 555-0132⟧
手機 ⟦0912345678⟧
{"phone": "⟦4155550132⟧"}
{"mobileNumber":⟦13812345678⟧}
**Phone:** ⟦020 7946 0958⟧
<phone>⟦06.12.34.56.78⟧</phone>
call me on ⟦07700 900123⟧
⟦4242 4242 4242 4242⟧
⟦4242 4242 4242 4242 12/28 123⟧
⟦4111111111111111 09/2027⟧
"card_number": "⟦378282246310005⟧"
⟦DE89 3704 0044 0532 0130 00⟧
SSN: ⟦078-05-1120⟧
微信：⟦wxid_abc12345⟧
I live at ⟦12 Example Street⟧
`);
