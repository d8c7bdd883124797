import { GITEA_TOKEN_ENV, type GiteaForge, type GiteaSource } from "../../../core/config/sources/gitea.ts";
import { blocked } from "../../../core/errors.ts";
import type { Surroundings } from "../../../core/ports/source.ts";
import type { Service } from "../../../system/http.ts";

/** The API of a Gitea or Forgejo site. Without a token, each request fails with `missing_token` before it is sent. */
export function giteaService(
  { url, token_env = GITEA_TOKEN_ENV }: GiteaSource | GiteaForge,
  { env, signal, sleep }: Omit<Surroundings, "root">,
): Service {
  const site = siteUrl({ url });
  return {
    base: `${site}/api/v1`,
    signal,
    sleep,
    headers(): Record<string, string> {
      const token = env[token_env]?.trim();
      if (token) return { authorization: `token ${token}`, accept: "application/json" };
      throw blocked(
        "missing_token",
        `${token_env} is not set.`,
        `Make a token at ${site}/user/settings/applications, and put it in ${token_env}.`,
      );
    },
  };
}

/** The config may give the site's address or the API's. */
export function siteUrl({ url }: { url: string }): string {
  return url.replace(/\/(api\/v1\/?)?$/, "");
}
