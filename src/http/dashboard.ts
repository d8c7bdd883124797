import { extname } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { packageFile } from "../system/package-files.ts";

/** The built dashboard. Its own router knows the pages, so any address that names no file gets the index. */
export function dashboard(): Hono {
  const root = packageFile("dist/web");
  const index = serveStatic({ root, path: "index.html" });
  return new Hono()
    .get("/assets/*", async (context, next) => {
      await next();
      // Their names change with their contents.
      if (context.res.ok) context.header("Cache-Control", "public, max-age=31536000, immutable");
    })
    .get("*", serveStatic({ root }), (context, next) => (extname(context.req.path) ? next() : index(context, next)));
}
