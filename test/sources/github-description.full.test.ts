import { generateKeyPairSync } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { checkGraphql, checkRest } from "../support/github-description.ts";
import { reader } from "./github-stage.ts";
import { githubWorld } from "./github-world.ts";

/** Every kind of request that the source makes, with the stand-in's answer to it. */
async function exchanges() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const app = {
    config: { app: { id: 1, installation_id: 7 } },
    env: { GITHUB_APP_PRIVATE_KEY: privateKey.export({ type: "pkcs1", format: "pem" }) },
  };
  const all = [];
  for (const threads of ["issues", "discussions"]) {
    const isApp = threads === "discussions";
    const world = await githubWorld({ threads, pageSize: 2, appKey: isApp ? publicKey : undefined });
    onTestFinished(world.close);
    const { source, read, send, find } = reader(world, isApp ? app : {});
    const [thread, gone] = [world.post("Bug", { labels: [{ name: "bug" }] }), world.post("Bug", { login: null })];
    Object.assign(world.state, { writers: ["kim"], mayListCollaborators: isApp });
    world.post("Patch", { isPull: true });
    const parent = world.reply(thread, "Comment");
    for (const fields of [{}, {}, { parent }, { parent }, { parent }]) world.reply(thread, "More", fields);
    world.reply(gone, "Soon gone");
    await read();
    world.remove(gone);
    await send(parent);
    await find(parent);
    await read({ sweep: true });
    await source.examine();
    all.push(...world.exchanges);
  }
  return all;
}

test("REST requests and the stand-in's answers fit GitHub's OpenAPI description", async (context) => {
  expect(checkRest(context, await exchanges())).toHaveLength(13);
});

test("GitHub's GraphQL schema accepts each query, and gives the stand-in's answer to it", async (context) => {
  expect(await checkGraphql(context, await exchanges())).toHaveLength(5);
});
