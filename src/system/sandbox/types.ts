import type { ProcessResult } from "../../core/ports/program.ts";
import type { ProcessRequest } from "../process.ts";

/** The three profiles differ in what they can reach. None can read a credential, or write outside `writable`. */
export type Profile =
  /** The network, to install dependencies. */
  | { profile: "setup" }
  /** Its own loopback only. */
  | { profile: "checks" }
  /** Its model's endpoints, and nothing else. */
  | { profile: "agent"; hosts: readonly string[] };

export type Confinement = Profile & {
  home: string;
  writable: readonly string[];
  /** System folders, the toolchains on PATH and the paths in the command line need not be listed. */
  readable: readonly string[];
  /** Only bubblewrap has these. */
  overlays?: readonly Overlay[];
};

/** A writable folder that also shows the files of `lower`. Every write goes to `dir`, and none reaches `lower`. */
export interface Overlay {
  dir: string;
  lower: string;
}

export interface Sandbox {
  /** The name that evidence records. `none` confines nothing. */
  name: "bubblewrap" | "seatbelt" | "none";
  /** Why no sandbox can start here, and how to fix that. It is unset when the config asks for `none`. */
  missing?: string;
  run(request: ProcessRequest, confinement: Confinement): Promise<ProcessResult>;
}

/** What one confined process sees of the machine, whichever program confines it. */
export interface SandboxView {
  readable: string[];
  writable: string[];
  /** These are hidden even inside a readable folder. A readable or writable path inside one of them stays visible. */
  hidden: string[];
  overlays?: readonly Overlay[];
  network: "all" | "loopback" | Gateway;
}

/** The only way out for an agent: a proxy on this machine that knows which hosts are allowed. */
export interface Gateway {
  /** A Unix socket on Linux, and a loopback port on macOS. */
  address: string | number;
  /** The `user:password` that a gateway on a port asks for. */
  login?: string;
  /** Allowed ports of this machine's own loopback, which clients reach directly and not through a proxy. */
  localPorts: number[];
}
