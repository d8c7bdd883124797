import { existsSync, readFileSync } from "node:fs";
import { dereference, validate } from "@cfworker/json-schema";
import { expect, test } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { card } from "./discord-shapes.ts";
import { discordStage } from "./discord-stage.ts";
import { FORUM, MANAGE_THREADS, MODERATOR, TEXT } from "./discord-world.ts";

const DESCRIPTION = packageFile(".counterparts/discord/openapi.json");

/** Makes every kind of request that the source has, and meets each kind of refusal. */
async function exercise() {
  const stage = await discordStage();
  const { post, reply, write, openThread, archive, read, replyTo, source } = stage;
  stage.state.botMay |= MANAGE_THREADS;
  const [kept, dropped] = [post("It crashes"), post("It hangs")];
  const threads = [...Array(5).keys()].map((index) => openThread(FORUM, `Post ${index}`));
  for (const id of threads) archive(write(id, "It crashes", { id }));
  write(openThread(TEXT, "Ticket", { type: 12 }), "Looking", { author: MODERATOR });
  stage.edit(reply(kept, "Me too"), "Same here");
  const opener = stage.beginThread(post("It leaks"));
  write(TEXT, "", card);
  stage.throttleOnce();
  await read();
  for (const id of [dropped, threads[0]]) stage.remove(id);
  await read(true);
  await replyTo(kept).find();
  stage.refuseNextPost();
  await replyTo(kept).send();
  await replyTo(kept).send();
  await replyTo(opener).send();
  const listening = source.listen(() => {});
  await stage.nextSession();
  stage.stop.abort();
  await listening;
  return stage.exchanges;
}

test("our requests and the stand-in's answers follow Discord's published description", async ({ skip, task }) => {
  task.meta.optional = true;
  if (!existsSync(DESCRIPTION))
    skip("Discord's API description is missing; .ci/install/discord-api.sh says how to supply it");
  const description = JSON.parse(readFileSync(DESCRIPTION, "utf8"));
  const lookup = dereference(description);
  const faults = (value: unknown, schema: object) =>
    validate(value, schema, "2020-12", lookup).errors.map(
      ({ instanceLocation, error }) => `${instanceLocation} ${error}`,
    );
  const jsonOf = ({ $ref, content }) =>
    (content ?? description.components.responses[$ref.split("/").at(-1)].content)["application/json"].schema;
  const used = new Set();

  for (const { request, answer } of await exercise()) {
    const path = request.url.pathname.replace(/\d+/g, "{}");
    const template = Object.keys(description.paths).find((each) => each.replace(/{\w+}/g, "{}") === path);
    const operation = description.paths[template]?.[request.method.toLowerCase()];
    const name = `${request.method} ${path}`;
    used.add(name);
    expect(operation?.security, name).toContainEqual({ BotToken: [] });
    for (const [key, text] of request.url.searchParams) {
      const { schema } = operation.parameters.find((parameter) => parameter.name === key);
      dereference(schema); // The first pass does not look into lists of parameters.
      expect(faults(schema.type === "integer" ? Number(text) : text, schema), `${name} ${key}`).toEqual([]);
    }
    if (request.body) {
      const [body, schema] = [JSON.parse(request.body), jsonOf(operation.requestBody)];
      expect(faults(body, schema), name).toEqual([]);
      // The description allows keys that it does not know, which Discord would ignore.
      const { properties } = description.components.schemas[schema.$ref.split("/").at(-1)];
      expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.keys(body)));
    }
    const schema = jsonOf(operation.responses[answer.status ?? 200] ?? operation.responses["4XX"]);
    expect(faults(answer.body, schema), name).toEqual([]);
    expect(faults("no such answer", schema), name).not.toEqual([]);
  }
  expect(used.size).toBe(13);
});
