const path = require("node:path");

/** Whether an operand of a command, which may be a file, a folder or a glob, takes in `file`. */
module.exports = function covers(operand, file) {
  const target = path.resolve(operand);
  if (file === target || file.startsWith(target + path.sep)) return true;
  return /[*?[{]/.test(operand) && (path.matchesGlob?.(file, target) ?? false);
};
