// A reporter for Node's own test runner.
"use strict";
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { described, emit } = require("./channel.cjs");

const relative = (file = "") =>
  path.relative(process.cwd(), file.startsWith("file:") ? fileURLToPath(file) : file);

// A file that fails to load has no error of its own, only what it wrote as it died.
function fromOutput(output) {
  const [, name = "Error", message = output] = output.match(/^(\w*Error)\b.*?: (.*)/m) ?? [];
  return { name, message, stack: output, code: output.match(/code: '(\w+)'/)?.[1] };
}

module.exports = async function* report(source) {
  const written = {};
  for await (const { type, data } of source) {
    const file = relative(data.file);
    if (type === "test:stderr") written[file] = (written[file] ?? "") + data.message;
    if (type === "test:stdout" || type === "test:stderr") yield data.message;
    if (type === "test:coverage") {
      for (const { path: covered, lines = [] } of data.summary.files) {
        const numbers = (some) => ({ [relative(covered)]: some.map((each) => each.line) });
        emit("lines", { measured: numbers(lines), reached: numbers(lines.filter((l) => l.count)) });
      }
    }
    if (type === "test:dequeue") {
      const name = relative(data.name) === file ? file : `${file}::${data.name}`;
      emit("began", { name, path: file, line: data.line ?? 1, seconds: process.uptime() });
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const failure = data.details?.error;
    if (failure?.failureType === "subtestsFailed") continue;
    if (data.details?.type === "suite" && !failure) continue;
    const isWholeFile = relative(data.name) === file;
    const outcome = data.skip || data.todo ? "skipped" : failure ? "failed" : "passed";
    const cause = failure && (isWholeFile ? fromOutput(written[file] ?? "") : failure.cause);
    const name = isWholeFile ? file : `${file}::${data.name}`;
    const error = failure ? described(cause ?? failure) : null;
    emit("test", { name, path: file, line: data.line ?? 1, outcome, error });
    yield `${outcome}: ${name}\n`;
  }
};
