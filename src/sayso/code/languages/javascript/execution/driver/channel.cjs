// Events for sayso, one JSON object a line. `execution/events.py` reads them.
"use strict";
const fs = require("node:fs");

const descriptor = Number(process.env.SAYSO_CHANNEL);
delete process.env.SAYSO_CHANNEL;

// Says that the libraries are loaded, and waits until sayso has measured them.
exports.begin = () => {
  fs.writeSync(descriptor, "\n");
  fs.readSync(descriptor, Buffer.alloc(1), 0, 1, null);
};

exports.emit = (event, fields) => {
  const data = Buffer.from(JSON.stringify({ event, ...fields }) + "\n");
  for (let sent = 0; sent < data.length; ) sent += fs.writeSync(descriptor, data, sent);
};

function outline(error) {
  return {
    kinds: [String(error?.name ?? "Error")],
    message: String(error?.message ?? error).slice(0, 2000),
    code: String(error?.code ?? ""),
  };
}

exports.described = (error) => {
  const causes = [];
  for (let at = error?.cause; at && causes.length < 8; at = at.cause) causes.push(outline(at));
  return { ...outline(error), causes, stack: String(error?.stack ?? "").slice(0, 20000) };
};
