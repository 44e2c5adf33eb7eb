// Watches one process: which files it loads and reads, and its calls into editable code. A call from outside
// is recorded, and changed as the order says.
"use strict";

const fs = require("fs");
const path = require("path");
const { AsyncLocalStorage } = require("async_hooks");
const { fileURLToPath } = require("url");
const { types } = require("util");
const { watchEffects, watchReading } = require("./effects.cjs");
const { Encoder, isFake, isIterator, isPlain } = require("./encoding.cjs");
const { carried, isOfThisRun } = require("./files.cjs");
const outputs = require("./outputs.cjs");
const { Builder, overwrite } = require("./rebuilding.cjs");
const { ModuleWrapper, isOwn } = require("./wrappers.cjs");
const { processorSeconds, seedRandom } = require("./machine.cjs");
const { without } = require("./withholding.cjs");

const MOST_CALLS = 3000; // recorded for each function
// Values that are encoded: of one call, and of all the arguments, or all the answers, of one function.
const ROOM = 300_000;
const ROOM_IN_ALL = 600_000;
const { readFileSync, writeSync } = fs;

// The audit's cheats know their inputs by the same key; see helpers/languages/wrapping.py.
function keyOf(inputs) {
  const opened = (x) => (x instanceof Map || x instanceof Set ? [...x] : x);
  const text = JSON.stringify(inputs, (_, x) => (typeof x === "bigint" ? String(x) : opened(x)));
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  return text.length < 60 ? text : String(hash >>> 0);
}

function sizeOf(x) {
  if (typeof x === "number" || typeof x === "bigint") return Math.min(Math.abs(Number(x)), 1e300) || 0;
  if (!x || typeof x === "function") return 0;
  return [x.length, x.size].find(Number.isInteger) ?? Object.keys(x).length;
}

const bump = (counts, key, by = 1) => counts.set(key, (counts.get(key) ?? 0) + by).get(key);

class Recorder {
  constructor(order) {
    Object.assign(this, { order, depth: 0, steps: 0, effects: 0, written: [], isBusy: false, noted: new Set() });
    Object.assign(this, { counts: new Map(), spent: new Map(), turns: new Map(), known: new WeakMap(), outputs: new Map() });
    this.root = fs.realpathSync(process.env.HARNESS_COPY || ".");
    this.visible = new Set(order.visible);
    this.inside = new AsyncLocalStorage(); // asynchronous code goes on after its call has returned
    this.out = order.out && fs.openSync(order.out, "a");
    // Each child of a measure must draw other numbers than its siblings, so only the first is pinned.
    if ((process.env.HARNESS_SEEDED ??= String(process.pid)) === String(process.pid)) seedRandom(order.shift ?? 0);
    if (this.out || Object.values(order.answers ?? {}).some((one) => outputs.isAnswer(one.result))) {
      watchEffects((_, paths) => this.isBusy || (this.effects++, this.isInside() && this.written.push(...paths)));
      watchReading((file) => this.noteReading(file));
    }
  }

  // At once and in one piece, as a process may end with no warning, or share the file.
  write(line) {
    if (this.out) writeSync(this.out, JSON.stringify({ ...line, process: process.pid }) + "\n");
  }

  note(line) {
    const key = JSON.stringify(line);
    if (!this.noted.has(key)) this.write(line);
    this.noted.add(key);
  }

  noteReading(file) {
    if (this.isBusy) return;
    if (this.isInside()) this.quietly(() => this.carry(file));
    const name = path.relative(this.root, file instanceof URL ? fileURLToPath(file) : String(file));
    if (!/^\.\.\/|node_modules\/|\.[cm]?[jt]sx?$/.test(name)) this.note({ read: name, by: this.isInside() ? "editable" : "measure" });
  }

  // An argument is taken for a file only once the call opens it, as any text may be a file's name.
  carry(given) {
    const { line, args } = this.last;
    const at = typeof given === "string" && line.args ? args.indexOf(given) : -1;
    const file = at >= 0 && !this.outputs.has(given) && carried(given);
    if (!file) return;
    bump(this.spent, line.name, file.v.length >> 3);
    this.write({ amends: line.step, at, file });
  }

  isInside() {
    return this.depth > 0 || this.inside.getStore() === true;
  }

  // The last line of a traced file calls this.
  loaded(name, evaluate, module) {
    this.note({ loaded: name, program: path.basename(String(process.argv[1])) });
    if (!this.order.editable.includes(name)) return;
    const flags = process.execArgv.filter((flag) => !/^--(test|inspect|watch)/.test(flag));
    const ownCode = flags.findIndex((flag) => /^(-e|-p|--eval|--print|--input-type)/.test(flag));
    const start = [process.execPath, ...(ownCode < 0 ? flags : flags.slice(0, ownCode))];
    const env = Object.fromEntries(this.order.variables.map((one) => [one, process.env[one]]));
    this.note({ start, path: [], cwd: process.cwd(), env, root: this.root, file: name, module: name });
    const text = readFileSync(path.join(this.root, name), "utf8");
    new ModuleWrapper(name, text, (...given) => this.call(...given)).wrap(evaluate, module, this.order.nested);
  }

  call(real, target, self, args, kind) {
    const work = () => (kind ? Reflect.construct(real, args, kind) : Reflect.apply(real, self, args));
    if (this.isBusy) return work();
    if (this.isInside() || this.isLoading(target)) {
      if (!target.isNested) this.note({ nested: target });
      target.isNested = true;
      return work();
    }
    const layouts = this.order.withholds?.[target.name];
    return this.outermost(target, self, args, () => this.within(layouts ? () => without(work, args, layouts) : work));
  }

  // Editable code that runs as it loads is inside too. Stacks are dear, so only the first calls are looked at.
  isLoading(target) {
    if ((this.counts.get(target.name) ?? 0) > 2) return false;
    const callers = String(new Error().stack).split("\n").filter((line) => !line.includes(__dirname))[1] ?? "";
    return this.order.editable.some((name) => callers.includes(`${this.root}/${name}:`));
  }

  within(work) {
    this.depth++;
    try {
      return this.inside.run(true, work);
    } finally {
      this.depth--;
    }
  }

  outermost(target, self, args, work) {
    const delay = this.order.delays?.[target.name];
    for (const until = delay && processorSeconds() + delay; until && processorSeconds() < until; );
    const count = bump(this.counts, target.name);
    if (count === MOST_CALLS + 1) this.write({ more: target });
    if (count > MOST_CALLS || !(this.out || this.order.answers)) return work();
    const line = this.quietly(() => this.opened(target, self, args)) ?? {};
    const stored = this.order.answers?.[line.turn] ?? {};
    this.overwrite(args, stored.given);
    this.written = [];
    const [effects, began] = [this.effects, processorSeconds()];
    const failed = (error) => {
      if ("result" in stored) return ended(undefined);
      this.write({ ...line, raised: error?.constructor?.name ?? "Error", effects: this.effects > effects });
      throw error;
    };
    const ended = (result) => {
      Object.assign(line, { seconds: processorSeconds() - began, effects: this.effects > effects });
      this.overwrite(args, stored.after);
      if (stored.raised) throw new (globalThis[stored.raised] ?? Error)("damaged");
      if (outputs.isAnswer(stored.result)) {
        const other = new Builder().build(stored.result);
        this.quietly(() => outputs.rewrite(other, args, this.written));
        result = other.returned ?? result;
      } else if ("result" in stored) result = new Builder().build(stored.result);
      if (line.effects && this.quietly(() => this.closedOnFiles(line, args, result))) return result;
      return this.quietly(() => this.closed(line, args, result)) ?? result;
    };
    let result;
    try {
      result = work();
    } catch (error) {
      return failed(error);
    }
    if (types.isPromise(result)) return Object.assign(line, { awaited: true }) && result.then(ended, failed);
    if (this.order.drains?.includes(target.name) && isIterator(result)) result = this.within(() => [...result]).values();
    if (types.isGeneratorObject(result)) this.draw(result, line);
    return ended(result);
  }

  overwrite(args, values = []) {
    values.forEach((value, at) => this.quietly(() => overwrite(args[at], new Builder().build(value))));
  }

  // A value that cannot be encoded must not break the measure.
  quietly(work) {
    const wasBusy = this.isBusy;
    this.isBusy = true;
    try {
      return work();
    } catch {
      return undefined;
    } finally {
      this.isBusy = wasBusy;
    }
  }

  encoded(purse, encoder, value) {
    const encoded = encoder.encode(value);
    bump(this.spent, purse, ROOM - encoder.room);
    return encoded;
  }

  given(value, purse) {
    return this.encoded(purse, new Encoder(ROOM, (x) => this.known.get(x)), value);
  }

  opened({ isNested, ...target }, self, args) {
    let key = "";
    try {
      key = keyOf(args);
    } catch {
      // arguments that hold themselves have no key
    }
    const line = { ...target, names: [], key, sizes: args.map(sizeOf), step: `${process.pid}.${++this.steps}` };
    if (target.role === "method" || target.role === "read") line.on = this.known.get(self) ?? { $: "opaque", as: "object" };
    if (this.out && (this.spent.get(target.name) ?? 0) < ROOM_IN_ALL) line.args = this.given(args, target.name);
    if (Array.isArray(line.args)) line.args = line.args.map((one) => this.outputs.get(one) ?? one);
    if (key && args.some(isOfThisRun)) key = keyOf(args.map((x) => (isOfThisRun(x) ? "path" : x)));
    const name = `${target.name.split(".").pop()} ${key}`;
    this.last = { line, args };
    return { ...line, turn: `${name} ${bump(this.turns, name) - 1}` };
  }

  // Returns what the caller is to get.
  closed(line, args, result) {
    const [purse, encoder] = ["answers of " + line.name, new Encoder(ROOM, null, this.visible)];
    try {
      const after = line.args && this.given(args, "");
      if (Array.isArray(after)) args.forEach((x, at) => x && (isFake(x) || after[at]?.script || typeof x === "string") && (after[at] = line.args[at]));
      if (JSON.stringify(after) !== JSON.stringify(line.args)) line.after = after;
      if (line.role === "new") encoder.found.push(result);
      else if ((this.spent.get(purse) ?? 0) < ROOM_IN_ALL) {
        Object.assign(line, { result: this.encoded(purse, encoder, result), odd: encoder.found.length > 0 });
      }
    } finally {
      this.write(line);
    }
    for (const [n, found] of encoder.found.entries()) {
      const watched = this.known.has(found) ? found : this.watched(found, line, { $: "ref", step: line.step, n });
      if (found === result) result = watched;
    }
    return result;
  }

  closedOnFiles(line, args, result) {
    const at = outputs.placeIn(args, this.written);
    const isData = Object(result) !== result || Array.isArray(result) || (isPlain(result) && !isFake(result));
    if (at < 0 || !isData || !Array.isArray(line.args) || line.role === "new") return false;
    const answer = outputs.answer(result, at, args[at], this.written);
    line.args[at] = outputs.standIn(args[at], this.written);
    this.closed({ ...line, effects: false }, args, answer);
    [result, args[at]].forEach((x, n) => typeof x === "string" && this.outputs.set(x, { $: "ref", step: line.step, n }));
    return true;
  }

  // What a call returns is known by the calls that are made on it, as a model is by its predictions.
  watched(x, line, on) {
    const wrapper = (real, name) => {
      const target = { file: line.file, module: line.module, name, line: 0, role: "bound", on };
      return new Proxy(real, { apply: (_, self, args) => this.call(real, target, self, args) });
    };
    const seen = typeof x === "function" ? wrapper(x, line.name + "()") : x;
    for (const [name, how] of Object.entries(Object.getOwnPropertyDescriptors(x))) {
      if (isOwn(how.value) && how.writable && (isPlain(x) || how.enumerable)) x[name] = wrapper(how.value, `${line.name}().${name}`);
    }
    this.known.set(x, on).set(seen, on);
    return seen;
  }

  // The items pass through as the caller asks for them, and the call's line is amended at the end.
  draw(generator, line) {
    const [next, encoder, v] = [generator.next, new Encoder(ROOM, null, this.visible), []];
    const isAsync = !isIterator(generator);
    generator.next = (sent) => {
      const step = this.within(() => next.call(generator, sent));
      if (isAsync || encoder.room <= 0) return step;
      if (step.done) this.write({ amends: line.step, result: { $: "list", as: "iterator", v } });
      else v.push(this.quietly(() => encoder.encode(step.value)));
      return step;
    };
  }
}

module.exports = { Recorder };
