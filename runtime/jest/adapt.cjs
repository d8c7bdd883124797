// Changes the config that Jest has read, which is the same step for its command line and for any wrapper.
const { join } = require("node:path");
const { skipThresholds } = require("../coverage/adapt.cjs");
const majorVersion = require("../javascript/major-version.cjs");
const { GUARDS_OFF, settings, remark } = require("../javascript/run.cjs");

const SETUP = join(__dirname, "setup.cjs");
const REPORTER = join(__dirname, "reporter.cjs");

exports.onLoad = function onLoad({ exports: library }, home) {
  // The set-up file leaves Jest's realm through the main module, which a wrapper that is an ES module lacks.
  const adapt = (read) => {
    process.mainModule ??= module;
    return adaptConfigs(read, home);
  };
  for (const name of ["readConfig", "readConfigs"].filter((each) => each in library)) {
    const original = library[name];
    library[name] = (...args) => {
      const read = original(...args);
      return read.then ? read.then(adapt) : adapt(read);
    };
  }
};

function adaptConfigs(read, home) {
  const { globalConfig, projectConfig, configs } = read;
  // It claims the report as it loads, before any of the project's code can.
  require(REPORTER);
  if (!projectConfig && !configs) remarkOnGuards(home);
  return {
    ...read,
    globalConfig: adaptRun(globalConfig),
    projectConfig: projectConfig && adaptProject(projectConfig, home),
    configs: configs?.map((config) => adaptProject(config, home)),
  };
}

function adaptRun(config) {
  if (config.collectCoverage && config.coverageThreshold) skipThresholds();
  return {
    ...config,
    bail: 0,
    ci: true,
    collectCoverage: config.collectCoverage && !settings.only,
    coverageThreshold: undefined,
    onlyChanged: false,
    passWithNoTests: true,
    reporters: [...(config.reporters ?? [["default", {}]]), [REPORTER, {}]],
    updateSnapshot: "none",
    watch: false,
    watchAll: false,
  };
}

function adaptProject(config, home) {
  const unwanted = settings.only ? [`^(?!(?:${settings.only.map(literally).join("|")})$)`] : [];
  return {
    ...config,
    ...withGuards(config, home),
    testPathIgnorePatterns: [...config.testPathIgnorePatterns, ...unwanted],
    transformIgnorePatterns: [...config.transformIgnorePatterns, literally(SETUP)],
  };
}

function withGuards({ setupFilesAfterEnv, setupTestFrameworkScriptFile }, home) {
  if (setupFilesAfterEnv) return { setupFilesAfterEnv: [SETUP, ...setupFilesAfterEnv] };
  if (!setupTestFrameworkScriptFile) return { setupTestFrameworkScriptFile: SETUP };
  remarkOnGuards(home);
  return {};
}

function remarkOnGuards(home) {
  remark(`Jest ${majorVersion(home)} has no room for Hearsay's set-up file, ${GUARDS_OFF}`);
}

function literally(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
