const { join } = require("node:path");

/** The major version of the package in the folder `home`. */
module.exports = (home) => Number.parseInt(require(join(home, "package.json")).version, 10);
