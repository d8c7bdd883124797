// tsd has no single tests, so each of its files is one.
const { resolve } = require("node:path");
const { isWanted, claimReport } = require("../javascript/run.cjs");

exports.onLoad = function onLoad({ exports: compiler }) {
  const { getDiagnostics } = compiler;
  compiler.getDiagnostics = (context) => {
    const report = claimReport();
    if (!report) return getDiagnostics(context);
    const files = context.testFiles.map((file) => resolve(context.cwd, file)).filter(isWanted);
    const diagnostics = files.length > 0 ? getDiagnostics(context) : [];
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const fileOf = ({ fileName }) => resolve(context.cwd, fileName);
    for (const file of files) {
      // An error in the declarations themselves concerns every file.
      const error = errors.find((each) => fileOf(each) === file || !files.includes(fileOf(each)));
      const failure = error && { failureType: "types", error: { message: error.message } };
      report.file(file);
      report.result({ file, titles: ["types"], outcome: error ? "failed" : "passed", ...failure });
    }
    report.finish();
    return diagnostics;
  };
};
