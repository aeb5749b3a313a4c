// Does what `plan.json` says. It shares a process with the program, so its events are not trusted.
"use strict";
const Module = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { begin, described, emit } = require("./channel.cjs");
const plan = require("../plan.json");

const work = process.cwd() + path.sep;

function allowOnly(allowed) {
  const load = Module.prototype.require;
  Module.prototype.require = function (name) {
    const top = name.replace(/^node:/, "").match(/^(@[^/]+\/)?[^/]*/)[0];
    if (this.filename?.startsWith(work) && !/^[./]/.test(name) && !allowed.includes(top)) {
      throw Object.assign(new Error(name), { name: "ModuleNotAllowedError" });
    }
    return load.call(this, name);
  };
}

function noteServing() {
  const { prototype } = require("node:net").Server;
  const listen = prototype.listen;
  prototype.listen = function (...given) {
    emit("serving");
    return listen.apply(this, given);
  };
}

function plain(_, value) {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set || ArrayBuffer.isView(value)) return [...value];
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
  return value;
}

// The planner appends a line to the script that hands its function to this.
async function call(run) {
  await null; // Lets the rest of the script's own start-up go first.
  let printed = "";
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (text, ...rest) => ((printed += text), write(text, ...rest));
  const result = await run();
  const value = JSON.parse(JSON.stringify(result, plain) ?? "null");
  emit("result", { value, text: String(result), unordered: result instanceof Set, printed });
  process.exit(0);
}

async function main() {
  for (const name of plan.preload) {
    // The program's own import will fail again, at its own line.
    await (plan.esm ? import(name) : Promise.resolve(name).then(require)).catch(() => {});
  }
  if (plan.allowed) allowOnly(plan.allowed);
  noteServing();
  Error.stackTraceLimit = 50;
  process.on("uncaughtExceptionMonitor", (error) => {
    if (!process.listenerCount("uncaughtException")) emit("error", { error: described(error) });
  });
  const file = work + plan.path;
  process.argv[1] = file;
  process.execArgv = [];
  begin();
  if (plan.action === "call") {
    globalThis.saysoCall = call;
    await import(pathToFileURL(file));
  } else {
    setImmediate(() => Module.runMain(file));
  }
}

main();
