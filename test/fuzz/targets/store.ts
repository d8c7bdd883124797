import { createHash } from "node:crypto";
import { withArchive } from "../../../src/store/archive/read.ts";
import { parseAddress } from "../../../src/store/postgresql/address.ts";
import { json, NOW, saved, type Targets } from "./target.ts";

const lease = { subject: "grouping", holder: "a", token: 1, expires_at: 0 };
const surroundings = { clock: () => new Date(NOW), signal: new AbortController().signal };

/** With a checksum that fits, or no mutation would get past it. */
function sealed(text: string): string {
  return `${text}\n${json({ sha256: createHash("sha256").update(`${text}\n`).digest("hex") })}\n`;
}

export const storeTargets: Targets = {
  "backup file": {
    seeds: [json({ hearsay_export: 1, format: 1, taken_at: NOW }, { hearsay_table: "leases", row: lease })],
    parse: (text) => withArchive({ path: saved(sealed(text)), name: "backup" }, surroundings, async () => {}),
  },
  "database url": {
    seeds: ["postgresql://a:b%2Fc@db.example:5432/d?sslmode=require", "postgres://a@/d?host=/run/pg&password=b"],
    parse: (text) => parseAddress(text).reason(new Error(text)),
  },
};
