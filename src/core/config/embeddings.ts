import { z } from "zod";
import { Visibility } from "../records/signal.ts";
import { Address, Text, VariableName } from "./values.ts";

/** Multilingual, trained for retrieval, Apache-licensed, and with six layers quick enough for a CPU. */
export const DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual";

const ModelName = z
  .string()
  .regex(/^\w[\w.-]*\/\w[\w.-]*$/, `expected a model on the Hugging Face hub, such as ${DEFAULT_MODEL}`);
/** Some models are trained to find a word such as "query: " in front of each text. */
const Prefix = z.string().max(200).default("");

const HubModel = z.strictObject({
  model: ModelName,
  revision: z
    .string()
    .regex(/^\w[\w.-]*$/, "expected a branch, tag or commit")
    .default("main"),
  prefix: Prefix,
});
export type HubModel = z.infer<typeof HubModel>;

const FolderModel = z.strictObject({ folder: Text, prefix: Prefix });
export type FolderModel = z.infer<typeof FolderModel>;

const EndpointModel = z.strictObject({
  base_url: Address,
  model: Text,
  api_key_env: VariableName.optional(),
  clearance: Visibility.default("public"),
  prefix: Prefix,
});
export type EndpointModel = z.infer<typeof EndpointModel>;

export type EmbeddingModel = HubModel | FolderModel | EndpointModel;

export const EmbeddingsConfig = z
  .union([z.enum(["off", "local"]), HubModel, FolderModel, EndpointModel], {
    error: "expected off, local, { model }, { folder } or { base_url, model }",
  })
  .default("off");
export type EmbeddingsConfig = z.infer<typeof EmbeddingsConfig>;

export function embeddingModel(config: EmbeddingsConfig): EmbeddingModel | undefined {
  if (config === "off") return undefined;
  return config === "local" ? HubModel.parse({ model: DEFAULT_MODEL }) : config;
}
