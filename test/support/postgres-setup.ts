import { existsSync } from "node:fs";
import { afterAll, beforeEach } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { installed } from "./counterparts.ts";
import { useTemplate } from "./postgres.ts";

beforeEach((context) => void installed(context, "postgresql/bin"));
if (existsSync(packageFile(".counterparts/postgresql/bin"))) afterAll(await useTemplate());
