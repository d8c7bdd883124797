import { z } from "zod";
import { diagnoseForge } from "../../adapters/forges/diagnose.ts";
import { isMirrored, STORE_REFS } from "../../adapters/forges/git/refs.ts";
import { type ConfiguredSource, configuredSources, realSurroundings } from "../../adapters/sources/configured.ts";
import type { AgentConfig } from "../../core/config/agents.ts";
import type { Checks } from "../../core/config/config.ts";
import { PURPOSES } from "../../core/config/models.ts";
import { HearsayError } from "../../core/errors.ts";
import { type Diagnosis, note, ok, problem } from "../../core/records/diagnosis.ts";
import { examineAgentStarts } from "../../domain/agents/examine.ts";
import { configuredEmbedder, localModelWait } from "../../domain/models/embeddings.ts";
import { examineModels } from "../../domain/models/examine.ts";
import { examineDestinations } from "../../domain/outward/notices.ts";
import { examineForgeFeatures } from "../../domain/outward/tracker.ts";
import { examineReleases } from "../../domain/releases/examine.ts";
import { describeDrift } from "../../system/checkout/drift.ts";
import { Git } from "../../system/git/git.ts";
import { readPolicy } from "../../system/policy.ts";
import { findSandbox, lazySandbox } from "../../system/sandbox/index.ts";
import { testSandbox } from "../../system/sandbox/self-test.ts";
import { findProgram } from "../../system/sandbox/toolchains.ts";
import type { Settings } from "../../system/settings.ts";
import { findSuite, type Suite, treeAt } from "../../verify/proof/detect.ts";
import { findSuiteConfigs } from "../../verify/proof/discover.ts";
import { checkName, type SuiteConfig } from "../../verify/proof/suite-config.ts";
import { describeMismatch, NODE_CURE } from "../../verify/runners/packages/node-version.ts";
import type { Tree } from "../../verify/runners/runner.ts";
import { operation } from "../operation.ts";
import type { Session } from "../session.ts";

const OLDEST_GIT = "2.30";
/** A forge's token is passed in GIT_CONFIG_* variables, which git reads from 2.31 on. */
const OLDEST_GIT_WITH_FORGE = "2.31";

async function examineRepository(settings: Settings): Promise<Diagnosis[]> {
  const git = new Git(settings.root);
  const { target } = settings.config.project;
  const version = (await git.run(["--version"])).match(/\d+(\.\d+)+/)?.[0] ?? "0";
  const oldest = isMirrored(settings.config) ? OLDEST_GIT_WITH_FORGE : OLDEST_GIT;
  if (version.localeCompare(oldest, "en", { numeric: true }) < 0)
    return [problem("git", `git ${version} is too old.`, `Install git ${oldest} or newer.`)];
  const head = await git.findCommit(`refs/heads/${target}`);
  if (!head)
    return [
      note(
        "git",
        `There is no branch ${target}, so nothing can be fixed here.`,
        "Commit to it, or set project.target.",
      ),
    ];

  const { checks } = await readPolicy(git, settings, head);
  const tests = await examineTests(await treeAt(git, head), checks);
  const releases = await examineReleases(git, settings.config, head);
  return [ok("git", `git ${version}; fixes go to ${target}.`), ...tests, releases];
}

async function examineTests(tree: Tree, checks: Checks): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  for (const config of await findSuiteConfigs(tree, checks)) {
    const suite = await findSuite(tree, config, checks.setup);
    const tests = examineSuite(config, "runner" in suite ? suite : undefined);
    found.push({ ...tests, message: checkName(config, tests.message) });
    const { unmet, version = "" } = ("runner" in suite && suite.node) || {};
    if (unmet) found.push((unmet.isRequired ? problem : note)("node", describeMismatch(unmet, version), NODE_CURE));
  }
  return [...new Map(found.map((each) => [each.message, each])).values()];
}

function examineSuite(config: SuiteConfig, suite: Suite | undefined): Diagnosis {
  const command = suite?.command ?? config.command;
  if (!command)
    return note(
      "tests",
      "No test command is configured or detected.",
      "Set checks.test in hearsay.yaml, and commit it.",
    );
  return suite?.setup.some(({ role }) => role === "manager")
    ? ok("tests", `Runs \`${command}\`.`)
    : examineProgram("tests", command);
}

function examineProgram(topic: string, commandLine: string): Diagnosis {
  const program = commandLine.split(/\s+/).find((word) => !word.includes("=")) ?? "";
  const isFound = /[/"'$(]|^(cd|exec|export|\.)$/.test(program) || findProgram(program, process.env) !== undefined;
  return isFound
    ? ok(topic, `Runs \`${commandLine}\`.`)
    : problem(topic, `${program} is not on PATH.`, `Install it, or correct \`${commandLine}\`.`);
}

function examineAgent(role: string, agent: AgentConfig): Diagnosis {
  const unset = agent.env.find((name) => !process.env[name]);
  if (unset) return problem(role, `${unset} is not set.`, `Export it, or take it out of agents.${role}.env.`);
  return examineProgram(role, agent.run ?? agent.kind);
}

async function examineSandbox(settings: Settings, signal: AbortSignal): Promise<Diagnosis[]> {
  const { config } = settings;
  const sandbox = await findSandbox({ ...settings, config: { ...config, sandbox: "auto" } });
  if (config.sandbox === "none") {
    const cure = sandbox.missing ?? `This machine has ${sandbox.name}: remove the setting to use it.`;
    return [note("sandbox", "`sandbox: none` lets agents and tests do whatever your user can.", cure)];
  }
  if (sandbox.missing) {
    const hasAgents = config.agents.worker ?? config.agents.reviewer;
    return [
      (hasAgents ? problem : note)(
        "sandbox",
        "There is none: agents cannot start, and tests run unconfined.",
        sandbox.missing,
      ),
    ];
  }
  const claims = (await testSandbox(sandbox)).map(({ claim, holds }) =>
    holds
      ? ok("sandbox", `${sandbox.name}: ${claim}.`)
      : problem(
          "sandbox",
          `${sandbox.name} failed to show that ${claim}.`,
          "Do not run agents here. Check sandbox_paths, then report it as a bug.",
        ),
  );
  return [...claims, ...(await examineAgentStarts(settings, sandbox, signal))];
}

async function examineSource({ key, source }: ConfiguredSource): Promise<Diagnosis[]> {
  try {
    return await source.examine();
  } catch (error) {
    if (!(error instanceof HearsayError)) throw error;
    return [problem(key, error.message, error.hint)];
  }
}

async function examineConfiguredModels(session: Session, settings: Settings): Promise<Diagnosis[]> {
  const configured = PURPOSES.flatMap((purpose) => settings.config.models[purpose] ?? []);
  if (configured.length === 0) return [];
  const project = await session.existingProject();
  const programs = configured.flatMap((model) => ("run" in model ? examineProgram("models", model.run) : []));
  return [...(await examineModels({ ...settings, sandbox: lazySandbox(settings) }, project)), ...programs];
}

async function examineEmbeddings(settings: Settings, { signal, progress }: Session): Promise<Diagnosis[]> {
  const wait = localModelWait(settings);
  if (wait) return [note("embeddings", "It was not tried.", `For now ${wait.why}`)];
  const embedder = configuredEmbedder({ ...settings, signal, progress });
  try {
    return embedder ? [await embedder.examine()] : [];
  } catch (error) {
    if (!(error instanceof HearsayError)) throw error;
    return [problem("embeddings", error.message, error.hint)];
  } finally {
    await embedder?.close();
  }
}

async function examineRecords(session: Session): Promise<Diagnosis[]> {
  if (!session.isInRef) return [];
  try {
    const state = (await session.hasStore()) ? "opens with the key" : "does not exist yet; the first run makes it";
    return [ok("records", `${STORE_REFS.store} ${state}.`)];
  } catch (error) {
    if (!(error instanceof HearsayError)) throw error;
    return [problem("records", error.message, error.hint)];
  }
}

export const doctor = operation({
  permission: "check",
  remote: false,
  input: z.strictObject({}),
  refUse: () => "read",
  async run(_, session): Promise<{ checks: Diagnosis[] }> {
    const settings = await session.settings();
    // Without a target the settings are whatever is checked out, so nothing that they name is contacted.
    const { checkoutFault } = settings;
    if (checkoutFault) return { checks: [problem("settings", checkoutFault.message, checkoutFault.hint)] };
    const drift = describeDrift(settings);
    const agents = Object.entries(settings.config.agents).flatMap(([role, agent]) =>
      agent ? examineAgent(role, agent) : [],
    );
    const sources = await Promise.all(configuredSources({ ...settings, signal: session.signal }).map(examineSource));
    return {
      checks: [
        ...(drift ? [note("settings", drift.message, drift.hint)] : []),
        ...(await examineRepository(settings)),
        ...(await diagnoseForge(settings, realSurroundings(settings.root, session.signal))),
        ...(await examineRecords(session)),
        ...agents,
        ...(await examineConfiguredModels(session, settings)),
        ...(await examineSandbox(settings, session.signal)),
        ...(await examineEmbeddings(settings, session)),
        ...sources.flat(),
        ...(await examineDestinations(settings, session.signal)),
        ...(await examineForgeFeatures(settings, session.signal)),
      ],
    };
  },
});
