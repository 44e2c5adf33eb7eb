// What a call may not do when it is replayed: write a file, start a process, or open a connection.
"use strict";

const fs = require("fs");
const { resolve } = require("path");
const { syncBuiltinESMExports } = require("module");

const WRITERS = `appendFile chmod chown copyFile cp createWriteStream lchmod lchown link lutimes mkdir mkdtemp
  rename rm rmdir symlink truncate unlink utimes writeFile`.split(/\s+/);
// For each effect on files, how many of its arguments are paths.
const ON_FILES = { appendFile: 1, createWriteStream: 1, mkdir: 1, open: 1, rename: 2, rm: 1, rmdir: 1, unlink: 1, writeFile: 1 };
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;

function opensToWrite(_, flags) {
  return typeof flags === "number" ? flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC) : /^[^(]*[wa+]/.test(flags ?? "");
}

// Put `before` in front of these functions of `home`.
function precede(home, names, before) {
  for (const name of names.filter((one) => typeof home[one] === "function")) {
    const pass = (run) => (real, other, more) => (before(name, run === Reflect.apply ? more : other), run(real, other, more));
    home[name] = new Proxy(home[name], { apply: pass(Reflect.apply), construct: pass(Reflect.construct) });
  }
  syncBuiltinESMExports();
}

// Those that an effect writes to. An effect of any other kind has only the path "".
function pathsOf(name, args) {
  const count = ON_FILES[name.replace(/Sync$/, "")];
  return count ? args.slice(0, count).map((one) => (typeof one === "string" || Buffer.isBuffer(one) ? resolve(String(one)) : "")) : [""];
}

// `seen` is called before each effect, with its name and its paths, and may throw to stop it.
function watchEffects(told) {
  const seen = (name, args) => told(name, pathsOf(name, args));
  const withSync = (names) => names.flatMap((name) => [name, name + "Sync"]);
  for (const home of [fs, fs.promises]) {
    precede(home, withSync(WRITERS), (name, args) => typeof args[0] === "number" || seen(name, args));
    precede(home, withSync(["open"]), (name, args) => typeof args[1] !== "function" && opensToWrite(...args) && seen(name, args));
  }
  precede(require("child_process"), withSync(["exec", "execFile", "fork", "spawn"]), seen);
  precede(require("child_process").ChildProcess.prototype, ["spawn"], seen);
  precede(require("net").Socket.prototype, ["connect"], seen);
  precede(require("net").Server.prototype, ["listen"], seen);
  precede(require("dgram").Socket.prototype, ["bind", "connect", "send"], seen);
  for (const home of [require("dns"), require("dns").promises]) {
    const asks = (one) => Object.getOwnPropertyNames(one).filter((name) => /^(lookup|resolve|reverse)/.test(name));
    for (const one of [home, Object.getPrototypeOf(new home.Resolver())]) precede(one, asks(one), seen);
  }
  precede(require("worker_threads"), ["Worker"], seen);
  precede(process, ["kill", "dlopen"], seen);
}

// `seen` gets the path of each file that is read by name.
function watchReading(seen) {
  const names = ["readFile", "readFileSync", "createReadStream", "open", "openSync"];
  for (const home of [fs, fs.promises]) precede(home, names, (_, [path]) => typeof path === "number" || seen(path));
}

module.exports = { watchEffects, watchReading };
