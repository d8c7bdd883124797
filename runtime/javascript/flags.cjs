/** Takes the `unwanted` flags off this process's command line, each with a count that follows it, and adds others. */
module.exports = function changeFlags(unwanted, added) {
  const { argv } = process;
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const isUnwanted = (arg = "") => unwanted.includes(arg.split("=")[0]);
  const own = argv.slice(2, end);
  const kept = own.filter(
    (arg, at) => !isUnwanted(arg) && !(/^(\d+|true|false)$/.test(arg) && isUnwanted(own[at - 1])),
  );
  argv.splice(2, own.length, ...kept, ...added);
};
