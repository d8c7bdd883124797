import type { Tool } from "../javascript/tool.ts";
import type { Manifest } from "../npm.ts";

/** Babel's config counts, because Jest compiles tests and source with it. */
const CONFIG =
  /(^|\/)((jest([.-][\w-]+)?[.-](config|preset)|babel\.config)(\.[\w-]+)?\.([cm]?[jt]s|json)|\.babelrc(\.\w+)?|\.swcrc)$/;
/** What react-scripts, the tools that extend it, and kcd-scripts give to Jest by name alone. */
const WRAPPER_CONFIG = /(^|\/)(src\/setupTests|craco\.config|config-overrides|tests\/setup-env)\.[cm]?[jt]sx?$/;

export const jest: Tool = {
  name: "jest",
  defaultCommand: "npx --no-install jest",
  program: /(^|\/)jest(\.js)?$/,
  manifestKeys: ["jest", "babel"],
  isConfig: (path) => CONFIG.test(path) || WRAPPER_CONFIG.test(path),
  loadsImplicitly: mocksPackage,
};

/** Jest puts such a mock in place of the package in every test. */
function mocksPackage(path: string, { dependencies, devDependencies }: Manifest): boolean {
  const name = path.match(/(?:^|\/)__mocks__\/((?:@[^/]+\/)?[^/]+?)(?:\.[cm]?[jt]sx?$|\/)/)?.[1];
  return name !== undefined && Object.hasOwn({ ...dependencies, ...devDependencies }, name);
}
