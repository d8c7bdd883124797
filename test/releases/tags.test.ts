import fc from "fast-check";
import { expect, test } from "vitest";
import { compareToRelease, compareVersions, parseTag, type Version } from "../../src/core/parse/versions.ts";
import { isRelease, releaseJudge } from "../../src/core/releases.ts";

const config = (tags: string, prereleases = false) => ({ release: { tags, prereleases } });
const words = (text: string): string[] => text.trim().split(/\s+/);
const version = (tag: string): Version => parseTag(tag) as Version;

const FINAL = words(`
  v1.2.3 4.15.0 v7 r42 V2.0 v1.2.3+build.5 v1.28.2+k3s1 v2.0.0+incompatible 1.0+rc.1 1.0.post1 4.1.100.Final
  v5.2.0.RELEASE 3.0.GA v33.0-jre 4.2-stable jetty-9.4.53.v20231009 go1.22.0 n6.1 OpenSSL_1_1_1w 3.3a 2024a V_9_6_P1
  curl-8_5_0 REL_16_1 REL9_6_1 VER-2-13-2 2024.01.15 24.04 2024-01-15 20240115 v2024.01.15-2 release-2024-01-15
  RELEASE.2023-01-02T09-40-09Z next@14.0.0 @acme/preview@1.0.0 dev-server-v1.0.0 s3/v1.2.0 core==0.3.1 app@5`);
const PRE_RELEASES = words(`
  v1.1.0-canary.1 v1.1.0-0 v1.1.0-next v1.1.0-anything v1.1.0-rc.1+build.5 v1.1.0-final.rc1 1.0a1 1.0b2 1.0rc1 1.0rc
  1.0c1 1.0.dev0 1.0.post1.dev0 v7.1.0.pre v7.1.0.beta1 1.0-SNAPSHOT v6.0.0-M1 6.0.0.CR1 go1.22rc1 go1.21beta1
  v0.0.0-20240115120000-abcdef123456 1.0~rc1 1.0_rc1 1.23-TRIAL 1.23_01 REL_16_BETA1 REL_16_RC1 v3_3_0_preview1
  v2-beta v1beta1 v1-rc.1.2 nightly-1.2.0 beta/v1.2.0 a@1.0.0-next.3 sub/v1.2.0-rc.1 v1.0.0-a 2024.1.0b1`);
const NO_VERSIONS = words(`
  vendor-sync latest v v8-upgrade vue3-migration v2.x 1.2.x 3f2a9c1 1234567a backup-2024-01-15 before-merge-2
  pr/123 a@latest 1.2.0/docs`);

test("every ecosystem's tags are told apart", () => {
  const judge = releaseJudge(config("*"));
  for (const tag of FINAL) expect.soft(judge(tag), tag).toBeUndefined();
  for (const tag of PRE_RELEASES) expect.soft(judge(tag), tag).toBe("pre_release");
  for (const tag of NO_VERSIONS) expect.soft(judge(tag), tag).toBe("no_version");
});

test("release.prereleases admits pre-releases, and nothing else", () => {
  const admitted = [...PRE_RELEASES, ...NO_VERSIONS].filter((tag) => isRelease(config("*", true), tag));
  expect(admitted).toEqual(PRE_RELEASES);
});

test.each([
  ["v*", "v1.0.0 version-1.0", "vendor-1.2.3 vite@5.0.0 1.0.0 sub/v1.0.0"],
  ["v*[!0]", "v1.0.1", "v1.1.0"],
  ["[0-9]*", "4.15.0", "v4.15.0"],
  ["*@*", "a@1.0.0 @acme/a@1.0.0", "v1.0.0"],
  ["{v*,*/v*}", "v1.0.0 a/b/v1.0.0", "a/vendor-1.0 vendor-1.0"],
  ["jdk-*", "jdk-21+35", "jdk-21-ea+3"],
  ["deploy-*", "deploy-42 deploy-eu-2024-01-15", "deploy-now"],
  ["b[0-9]*", "b4521", "backup-2"],
])("the pattern %s takes %s, and leaves %s", (pattern, taken, left) => {
  expect(words(`${taken} ${left}`).filter((tag) => isRelease(config(pattern), tag))).toEqual(words(taken));
});

test.each([
  ["@acme/utf8@2.0.0", "@acme/utf8", "2.0.0"],
  ["service/s3/v1.2.0", "service/s3", "1.2.0"],
  ["md-5-v0.10.0", "md-5", "0.10.0"],
  ["lua5.1-1.2.0", "lua5.1", "1.2.0"],
  ["curl-8_5_0", "curl", "8.5.0"],
  ["release/api-1.2", "api", "1.2"],
  ["release-2024-01-15", "", "2024-01-15"],
  ["jdk-21+35", "jdk", "21+35"],
])("%s is %s at %s", (tag, name, text) => {
  expect(parseTag(tag)).toMatchObject({ name, text });
});

test("versions sort as their ecosystems sort them", () => {
  const sorted = words("1.0.dev1 1.0a2 1.0b1 1.0-M1 1.0-rc.9 1.0rc10 1.0 1.0.post1 1.0.1 1.0.1a 1.0.1w 1.0.1za 1.10");
  expect(sorted.toReversed().sort((a, b) => compareVersions(version(a), version(b)))).toEqual(sorted);
});

test.each([
  ["1.9.0", "utf8@2.0.0", -1],
  ["utf8 2.0.0", "utf8@2.0.0", 0],
  ["1.3.0", "s3/v1.2.0", 1],
  ["8.4.0", "curl-8_5_0", -1],
  ["curl/8.5.0", "curl-8_5_0", 0],
  ["1.1.1k", "OpenSSL_1_1_1w", -1],
  ["2.0 beta 3", "v2.0.0", -1],
  ["1.2.3 (build 45) on macOS 14.1", "v1.2.3", 0],
  ["build 41", "r42", -1],
  ["6.0.0-M1", "v6.0.0", -1],
  ["v1.2.4-0.20240115120000-abcdef123456", "v1.2.4", -1],
  ["1.2.3-1ubuntu1", "v1.2.3", undefined],
  ["cli@0.1.0", "@acme/core@1.2.0", undefined],
  ["core@0.1.0", "@acme/core@1.2.0", -1],
])("a report from %s against %s", (reported, release, order) => {
  expect(compareToRelease(reported, release)).toBe(order);
});

test("a package's name never changes its version, and every SemVer suffix is a pre-release", () => {
  const name = fc.stringMatching(/^[a-z][a-z\d]{0,5}(-[a-z\d]{1,4})?$/);
  const numbers = fc.tuple(fc.nat(30), fc.nat(30), fc.nat(30));
  const suffix = fc.stringMatching(/^(-[a-z\d]{1,6}\.\d)?$/);
  const property = fc.property(
    name,
    fc.constantFrom("@", "/v", "-v", "=="),
    numbers,
    suffix,
    (a, joint, parts, end) => {
      const text = parts.join(".") + end;
      expect(parseTag(a + joint + text)).toMatchObject({ text, numbers: parts });
      expect(isRelease(config("*"), `v${text}`)).toBe(end === "");
    },
  );
  fc.assert(property, { seed: 14 });
});
