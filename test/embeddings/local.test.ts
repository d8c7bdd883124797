import { expect, test } from "vitest";
import { folder, write } from "../support/repository.ts";
import { embedderFor } from "./support.ts";

test.each([
  [{}, "tokenizer.json is missing"],
  [{ "tokenizer.json": "<html>" }, "tokenizer.json is not a JSON object"],
])("a folder that holds no model says what is wrong", async (files, fault) => {
  const dir = folder();
  write(dir, files);
  await expect(embedderFor(dir).embed(["Hello"])).rejects.toMatchObject({
    code: "model_unusable",
    message: expect.stringContaining(fault),
  });
});
