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
  /** A private folder that stands in for the user's home. */
  home: string;
  writable: readonly string[];
  /** Besides the system, the toolchains on PATH, and the paths that the command line names. */
  readable: readonly string[];
};

export interface Sandbox {
  /** As evidence records it. `none` confines nothing. */
  name: "bubblewrap" | "seatbelt" | "none";
  /** Why the name is `none`, and the cure, unless that is what the config asks for. */
  missing?: string;
  run(request: ProcessRequest, confinement: Confinement): Promise<ProcessResult>;
}

/** What one confined process sees of the machine, whichever program confines it. */
export interface View {
  readable: string[];
  writable: string[];
  /** Out of sight, even inside a readable folder, unless a readable or writable path lies deeper still. */
  hidden: string[];
  network: "all" | "loopback" | Gateway;
}

/** The only way out for an agent: a proxy on this machine that knows which hosts are allowed. */
export interface Gateway {
  /** A Unix socket on Linux, and a loopback port on macOS. */
  address: string | number;
  /** Allowed ports of this machine's own loopback, which clients reach directly and not through a proxy. */
  localPorts: number[];
}
