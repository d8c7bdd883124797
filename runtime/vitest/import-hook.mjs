// Gives a script that imports "vitest/node" a version whose runs report to Hearsay.
const ADAPTER = new URL("adapt.cjs", import.meta.url).href;

export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  if (specifier !== "vitest/node" || /\/node_modules\/@?vitest\//.test(context.parentURL)) return found;
  const real = JSON.stringify(found.url);
  const source = `export * from ${real};
import * as vitest from ${real};
import adapter from ${JSON.stringify(ADAPTER)};
export const startVitest = (mode, filters, options, ...rest) =>
  vitest.startVitest(mode, filters, adapter.adaptOptions(options), ...rest);
export const createVitest = (mode, options, ...rest) => vitest.createVitest(mode, adapter.adaptOptions(options), ...rest);`;
  return { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true };
}
