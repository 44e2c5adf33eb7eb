// The way into the JavaScript tracer. Loaded through NODE_OPTIONS, it waits for the line in which a traced
// file ends. Run as a program, it replays the cases of an order. references/architecture.md describes both.
"use strict";

const { readFileSync } = require("fs");

const read = (path) => JSON.parse(readFileSync(path, "utf8"));

if (require.main === module) {
  require("./node/replaying.cjs").main(read(process.argv[2]));
} else if (process.env.HARNESS_ORDER) {
  const { Recorder } = require("./node/recording.cjs");
  Object.defineProperty(globalThis, "harnessTracer", { value: new Recorder(read(process.env.HARNESS_ORDER)) });
}
