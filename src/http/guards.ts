import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { secureHeaders } from "hono/secure-headers";
import type { ServeSettings } from "../operations/server/index.ts";
import { isLoopback } from "../system/host.ts";
import { HttpError } from "./errors.ts";

/** `host` is listened on, `public_url` is a proxy's, and pages of a `form_origin` may post to the intake route. */
type Addresses = Pick<ServeSettings, "host" | "public_url" | "form_origin">;

export const INTAKE_PATH = "/api/intake";
const SELF = ["'self'"];
const NONE = ["'none'"];

export function securityHeaders({ public_url }: Addresses): MiddlewareHandler {
  return secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      fontSrc: SELF,
      connectSrc: SELF,
      // A baseline's picture comes inside an answer, since an img element cannot send a token.
      imgSrc: [...SELF, "data:", "blob:"],
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
    xFrameOptions: "DENY",
    strictTransportSecurity: public_url?.startsWith("https:") ? "max-age=15552000" : false,
    permissionsPolicy: { camera: [], microphone: [], geolocation: [] },
  });
}

/** Stops DNS rebinding: another site can point its own name at this machine, but cannot use a loopback name or an IP address. */
function isOwnName(name: string, { host, public_url }: Addresses): boolean {
  if (isLoopback(name) || name === host.toLowerCase()) return true;
  if (public_url && name === new URL(public_url).hostname) return true;
  return !isLoopback(host) && isIP(name.replace(/^\[|\]$/g, "")) !== 0;
}

export function checkHostAndOrigin(addresses: Addresses): MiddlewareHandler {
  return ({ req }, next) => {
    const host = req.header("Host")?.toLowerCase() ?? "";
    if (!isOwnName(host.replace(/:\d+$/, ""), addresses)) {
      const hint = "Behind a proxy, start `hearsay serve` with --public-url.";
      throw new HttpError(403, "wrong_host", "Host: this server does not go by that name.", hint);
    }
    const origin = req.header("Origin");
    const allowed = [
      `http://${host}`,
      addresses.public_url,
      ...(req.path === INTAKE_PATH ? addresses.form_origin : []),
    ];
    if (origin !== undefined && !allowed.includes(origin)) {
      const hint = "Start `hearsay serve` with --public-url behind a proxy, or with --form-origin for a feedback form.";
      throw new HttpError(403, "wrong_origin", "Origin: pages of that site may not call this server.", hint);
    }
    return next();
  };
}

export function allowForms({ form_origin }: Addresses): MiddlewareHandler {
  const allow = cors({
    origin: form_origin,
    allowMethods: ["POST"],
    allowHeaders: ["Authorization", "Content-Type", "Idempotency-Key"],
    exposeHeaders: ["Retry-After"],
    maxAge: 600,
  });
  return (context, next) => (form_origin.includes(context.req.header("Origin") ?? "") ? allow(context, next) : next());
}
