import { commonSetupChanges, listCheckoutFiles } from "../any-language.ts";
import { prepareLauncher } from "../compiled/launcher.ts";
import { type Runner, WHOLE_SUITE } from "../runner.ts";
import { detect, detectSetup, testCommand } from "./detect.ts";
import { isCMakeFile, isTestPath } from "./paths.ts";
import { changesSetup, graftTests } from "./registration.ts";
import { readReport } from "./report.ts";

const SETTINGS = /(^|\/)(CMake(User)?Presets\.json|CTestCustom\.[\w.]+)$/;
/** The launcher does this build itself, and goes on to the tests even if a part of it fails. */
const BUILD_STEP = /\bcmake --build [^&;|\n]*&& *(?=ctest\b)/;

export const ctestRunner: Runner = {
  name: "ctest",
  toolchain: "c",
  defaultCommand: testCommand(),
  buildsTests: true,
  detect,
  detectSetup,
  isTestPath,
  // Only CMake knows which program a new file is part of, and a program of several files counts as the whole suite.
  sharesBuild: (one, other) => one === WHOLE_SUITE || other === WHOLE_SUITE,
  mixesTests: isCMakeFile,
  graftTests,
  async setupChanges(patch) {
    const found = await commonSetupChanges(patch);
    for (const path of patch.changed) {
      const [before = "", after = ""] = isCMakeFile(path)
        ? [await patch.base.read(path), await patch.head.read(path)]
        : [];
      if (SETTINGS.test(path) || changesSetup(path, before, after)) found.push(path);
    }
    return found;
  },
  async prepare(request) {
    const { root, only, command } = request;
    const testFiles = [...(await listCheckoutFiles(root))].filter(isTestPath);
    const settings = { root, only, testFiles, wholeSuite: WHOLE_SUITE };
    return prepareLauncher("ctest", { ...request, command: command.replace(BUILD_STEP, "") }, settings);
  },
  parse: readReport,
};
