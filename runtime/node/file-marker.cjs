/** Printed by each test file's process, because events name the file that declared a test, which may be a helper. */
module.exports = "hearsay: running ";
