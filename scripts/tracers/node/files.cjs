// A file that a call is given travels as its content, so that a replay can make it again and vary it.
"use strict";

const { createHash } = require("crypto");
const fs = require("fs");
const os = require("os");
const path = require("path");

const LARGEST = 1_000_000; // bytes
// As they were before effects.cjs began to watch them.
const { openSync, closeSync, readFileSync, writeSync } = fs;

const root = () => fs.realpathSync(process.env.HARNESS_COPY || ".");
const isUnder = (x, folders) => folders.some((one) => x.startsWith(one + "/"));

// A path into the copy or the temporary folder, which is another one in every run.
const isOfThisRun = (x) => typeof x === "string" && x[0] === "/" && isUnder(x, [root(), os.tmpdir()]);

// The rest of the machine's files are never recorded.
function carried(given) {
  const file = fs.realpathSync(given);
  const facts = fs.statSync(file);
  if (!isUnder(file, [root(), fs.realpathSync(os.tmpdir())]) || !facts.isFile() || facts.size >= LARGEST) return undefined;
  const name = isUnder(file, [root()]) ? path.relative(root(), file) : "input" + path.extname(file);
  const v = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  return { $: "text", as: "file", v, name };
}

// The path of a file with this content: the project's own, if that has it, or else a temporary one.
function placed({ v, name }) {
  const own = path.join(root(), name);
  if (fs.existsSync(own) && readFileSync(own, "utf8") === v) return path.relative(".", own);
  const file = path.join(os.tmpdir(), `${createHash("sha1").update(v).digest("hex")}-${path.basename(name)}`);
  const out = openSync(file, "w");
  writeSync(out, v);
  closeSync(out);
  return file;
}

module.exports = { carried, isOfThisRun, placed };
