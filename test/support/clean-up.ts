const cleanUps: Array<() => unknown> = [];

/**
 * Runs `cleanUp` when the current test file ends. A helper cannot call `afterAll` as it loads, because the quick suite
 * loads each helper once for all files.
 */
export const afterThisFile = (cleanUp: () => unknown) => void cleanUps.push(cleanUp);

export const runCleanUps = () => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
