import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { folder, git } from "../../support/repository.ts";
import type { StandInRequest } from "../../support/stand-in.ts";
import type { Routes } from "./answers.ts";

/** A real bare repository, which git reaches by HTTP. */
export function repository(hub): Routes {
  const root = folder();
  const bare = join(root, `${hub.repo}.git`);
  git(root, "init", "--quiet", "--bare", "--initial-branch=main", bare);
  Object.assign(hub, {
    bare,
    inBare: (...args: string[]) => git(bare, "-c", "user.name=Hub", "-c", "user.email=hub@example.test", ...args),
    serveGit({ method, url, headers, bytes }: StandInRequest, login: string) {
      const env = {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        REMOTE_USER: login,
        REQUEST_METHOD: method,
        PATH_INFO: url.pathname,
        QUERY_STRING: url.search.slice(1),
        CONTENT_TYPE: headers["content-type"],
        HTTP_CONTENT_ENCODING: headers["content-encoding"],
      };
      const output = execFileSync("git", ["http-backend"], { env, input: bytes, maxBuffer: 2 ** 28 });
      return {
        headers: { "content-type": output.toString("latin1").match(/^Content-Type: (.*)/m)[1] },
        body: output.subarray(output.indexOf("\r\n\r\n") + 4),
      };
    },
  });
  return {};
}
