// A call that writes only to a path that it is given has those files for its answer. They are named as if the
// path were `output`, with its suffix. A replay hands in a path in a folder of its own.
"use strict";

const fs = require("fs");
const os = require("os");
const path = require("path");
const { isOfThisRun } = require("./files.cjs");

const KEY = "written to argument "; // and its place
const NAME = "output";
const MOST_BYTES = 2_000_000;
let made = 0;

const stemOf = (given) => path.resolve(given).slice(0, -path.extname(given).length || undefined);
const factsOf = (file) => fs.statSync(file, { throwIfNoEntry: false });
const filesIn = (written) => [...new Set(written)].filter((one) => factsOf(one)?.isFile()).sort();

// Of the last argument with which the path of every effect starts, unless that makes a folder above it. Else -1.
function placeIn(args, written) {
  const fits = (stem) => {
    const own = written.filter((one) => !(one && stem.startsWith(one + "/")));
    return own.length && isOfThisRun(stem) && own.every((one) => one.startsWith(stem));
  };
  return args.map((x) => Boolean(typeof x === "string" && x && x.length < 500 && fits(stemOf(x)))).lastIndexOf(true);
}

function standIn(given, written) {
  const isFolder = Boolean(factsOf(given)?.isDirectory()) && !written.includes(path.resolve(given));
  return { $: "output", as: "str", v: NAME + path.extname(given), is_folder: isFolder };
}

// A result that holds the path is left out, as that is another one in every run.
function answer(result, at, given, written) {
  const [stem, files] = [stemOf(given), filesIn(written)];
  if (files.reduce((sum, one) => sum + factsOf(one).size, 0) > MOST_BYTES) throw new Error("too much was written to record");
  const contents = Object.fromEntries(files.map((one) => [NAME + one.slice(stem.length), fs.readFileSync(one)]));
  return { returned: JSON.stringify(result)?.includes(path.basename(stem)) ? null : (result ?? null), [KEY + at]: contents };
}

// The files of another answer take the place of those that the call has written.
function rewrite(stored, args, written) {
  for (const key of Object.keys(stored).filter((one) => one.startsWith(KEY))) {
    const stem = stemOf(args[key.slice(KEY.length)]);
    if (!isOfThisRun(stem)) continue;
    for (const file of filesIn(written).filter((one) => one.startsWith(stem))) fs.unlinkSync(file);
    for (const [name, data] of Object.entries(stored[key])) {
      fs.mkdirSync(path.dirname(stem + name.slice(NAME.length)), { recursive: true });
      fs.writeFileSync(stem + name.slice(NAME.length), data);
    }
  }
}

const isAnswer = (value) => Object.keys(value ?? {}).some((key) => key.startsWith(KEY));

// The only folder that a replay may write to.
const home = () => path.join(os.tmpdir(), `replay-${process.pid}`, "/");

function placed(value) {
  const file = path.join(home(), String(made++), value.v);
  fs.mkdirSync(value.is_folder ? file : path.dirname(file), { recursive: true });
  return file;
}

const below = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((one) => (one.isDirectory() ? below : Array.of)(path.join(folder, one.name)));

// After a replayed call.
const collected = (result, at, given) => answer(result, at, given, below(path.dirname(given)));

const clear = () => made && fs.rmSync(home(), { recursive: true, force: true });

module.exports = { answer, clear, collected, home, isAnswer, placeIn, placed, rewrite, standIn };
