import { forbidden } from "./errors.ts";
import type { Visibility } from "./records/signal.ts";
import { listOf } from "./text.ts";

/** Everything a role can be allowed to do, worded to follow "may not". */
const PERMISSIONS = {
  read: "read the project's records",
  submit: "submit feedback",
  collect: "store and classify feedback",
  group: "merge or split problems",
  decide: "decide on problems",
  work: "work on tasks",
  check: "run checks or the engine",
  review: "review patches",
  release: "merge or record releases",
  reply: "send replies",
  propose_lessons: "propose lessons",
  apply_lessons: "apply or dismiss proposed changes to lessons",
  reverse_decision: "reverse another person's accepted decision",
  exceed_limits: "decide beyond the project's `triage` limits",
  admit: "admit or reject a case, or approve a baseline",
  waive: "waive a gate",
  forget: "erase signals or their authors",
  tokens: "manage tokens",
  operate: "pause or resume Hearsay, or copy or replace its store",
} as const;
export type Permission = keyof typeof PERMISSIONS;

/** The one table of what each role may do. Whatever is not listed, it may never do. */
export const ROLES = {
  intake: ["submit"],
  collector: ["read", "submit", "collect"],
  triager: ["read", "group", "decide"],
  worker: ["read", "work", "check"],
  reviewer: ["read", "review", "check"],
  releaser: ["read", "release", "check"],
  notifier: ["read", "reply"],
  maintenance: ["read", "propose_lessons", "check"],
  curator: ["read", "apply_lessons"],
  owner: Object.keys(PERMISSIONS) as Permission[],
} satisfies Record<string, Permission[]>;
export type Role = keyof typeof ROLES;
export const ROLE_NAMES = Object.keys(ROLES) as Role[];

export interface Actor {
  /** A person's git e-mail address or `<forge>:<login>`, `agent:<role>`, `mcp:<name>`, `token:<name>`, or `hearsay` for the engine itself. */
  id: string;
  roles: readonly Role[];
  /** The narrowest audience whose reports it may see. Left out: private, which is all of them. */
  clearance?: Visibility;
}

/** Whether the id is that of Hearsay's own agent, an MCP client or a token, any of which may be a model. */
export function isProgram(actorId: string): boolean {
  return /^(agent|mcp|token):/.test(actorId);
}

export function clearanceOf(actor: Actor): Visibility {
  return actor.clearance ?? "private";
}

export interface GitIdentity {
  name: string;
  email: string;
}

/** What a person who is not an owner may do: everything that stays inside the project. */
const CONTRIBUTOR: readonly Role[] = ["collector", "triager", "worker", "reviewer", "maintenance", "curator"];

/** The person at the CLI is an owner when `owners` lists their name or address, or lists nobody. */
export function personActor({ name, email }: GitIdentity, owners: readonly string[]): Actor {
  const spellings = [name, email, `${name} <${email}>`].map((spelling) => spelling.toLowerCase());
  const isOwner = owners.length === 0 || owners.some((owner) => spellings.includes(owner.toLowerCase()));
  return { id: email.toLowerCase() || name, roles: isOwner ? ["owner"] : CONTRIBUTOR };
}

/** Whether `owners` names people, but only by address or full name, so that nobody is an owner on a forge. */
export function lacksForgeOwner(owners: readonly string[]): boolean {
  return owners.length > 0 && !owners.some((owner) => /^(@|\w+:)?[\w.-]+$/.test(owner));
}

export function forgeActorId(forge: string, login: string): string {
  return `${forge}:${login}`.toLowerCase();
}

/**
 * Someone whom a forge lets write to the repository. They are an owner when `owners` lists their login, as `ada`,
 * `@ada` or `github:ada`. Where it lists nobody, the repository's admins are.
 */
export function forgeActor(
  { forge, login, isAdmin }: { forge: string; login: string; isAdmin: boolean },
  owners: readonly string[],
): Actor {
  const id = forgeActorId(forge, login);
  const spellings = [id, login.toLowerCase(), `@${login.toLowerCase()}`];
  const isOwner = owners.length === 0 ? isAdmin : owners.some((owner) => spellings.includes(owner.toLowerCase()));
  return { id, roles: isOwner ? ["owner"] : CONTRIBUTOR };
}

/**
 * False only for what is surely no person: Hearsay, a model, an agent or an MCP client. A token passes, since people sign
 * in to the dashboard with one. Where taking a model for a person would be unsafe, ask `isProgram`, which a token meets too.
 */
export function mayBePerson(id: string): boolean {
  return id !== "hearsay" && !/^(?:agent|mcp|model):/.test(id);
}

function grants(role: Role, permission: Permission): boolean {
  return (ROLES[role] as Permission[]).includes(permission);
}

export function permits({ roles }: Pick<Actor, "roles">, permission: Permission): boolean {
  return roles.some((role) => grants(role, permission));
}

export function permissionsOf(actor: Pick<Actor, "roles">): Permission[] {
  return ROLES.owner.filter((permission) => permits(actor, permission));
}

/** The only place where the role table is enforced. Every operation and every step passes through it. */
export function authorize(actor: Actor, permission: Permission): void {
  if (permits(actor, permission)) return;
  const needed = ROLE_NAMES.filter((role) => grants(role, permission));
  throw forbidden(
    "forbidden",
    `${actor.id} may not ${PERMISSIONS[permission]}: that takes the role ${listOf(needed, "or")}.`,
    "Ask one of the people listed under `owners` in hearsay.yaml.",
  );
}
