/**
 * A stand-in service that the contract suite plays users against. It listens on loopback, follows the published API,
 * and serves small pages (about 3 items), whatever size is asked for. Ids are the items' `source_id`s.
 */
export interface World {
  /** The entry under `sources`, and the variables that it names. */
  config: object;
  env: Record<string, string>;
  /** Opens a thread. Each write moves the service's clock on by an hour, unless `tied`. */
  post(text: string, options?: { tied?: boolean }): string | Promise<string>;
  /** Called before each request is answered, with how many there have been. Throwing drops the connection. */
  onRequest(hook: ((count: number) => void | Promise<void>) | undefined): void;

  // A service that lacks an ability leaves it out, and the suite leaves out the cases that need it.
  reply?(thread: string, text: string): string | Promise<string>;
  edit?(id: string, text: string): void | Promise<void>;
  remove?(id: string): void | Promise<void>;
  setClosed?(id: string, closed: boolean): void | Promise<void>;
  /** The next request is told to slow down, in the service's own way, for at most a second. */
  throttleOnce?(): void;
  /** `denied` answers as for a token without access; `blank` with the empty or blanked results that mean the same. */
  setAccess(access: "granted" | "denied" | "blank"): void;
  hasBlankAnswers?: boolean;
  /** For sources that can be answered: the texts that Hearsay has posted. */
  ownPosts?(): string[];
  /** The next post is carried out, but its answer is lost. */
  loseNextAnswer?(): void;
  /** The next post is refused. */
  refuseNextPost?(): void;
  close(): void | Promise<void>;
}
