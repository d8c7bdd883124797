import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type Files, folder, write } from "./repository.ts";

/** The path of a tarball that holds `files` as a package. */
export function pack(files: Files) {
  const dir = folder();
  write(join(dir, "package"), files);
  execFileSync("tar", ["-czf", "package.tgz", "package"], { cwd: dir });
  return join(dir, "package.tgz");
}

/** A loopback npm registry with one version of each package. */
export async function npmRegistry(tarballs: readonly string[]) {
  const files = new Map<string, string | Buffer>();
  const server = createServer(({ url = "" }, response) => {
    const body = files.get(decodeURIComponent(url));
    response.writeHead(body ? 200 : 404).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const file of tarballs) {
    const manifest = JSON.parse(execFileSync("tar", ["-xzOf", file, "package/package.json"], { encoding: "utf8" }));
    const { name, version } = manifest;
    const [path, bytes] = [`/${name}/-/${name.split("/").at(-1)}-${version}.tgz`, readFileSync(file)];
    const dist = { tarball: url + path, shasum: createHash("sha1").update(bytes).digest("hex") };
    const versions = { [version]: { ...manifest, dist } };
    files.set(path, bytes).set(`/${name}`, JSON.stringify({ name, "dist-tags": { latest: version }, versions }));
  }
  return { url, close: () => void server.close().closeAllConnections() };
}
