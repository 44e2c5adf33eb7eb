// Replays cases, which are lists of calls, on the project that this process was started in.
"use strict";

const fs = require("fs");
const { types } = require("util");
const { Script } = require("vm");
const { fileURLToPath } = require("url");
const { Coverage } = require("./coverage.cjs");
const { watchEffects } = require("./effects.cjs");
const { Encoder, force, isContainer } = require("./encoding.cjs");
const { processorSeconds, seedRandom } = require("./machine.cjs");
const { Modules } = require("./modules.cjs");
const outputs = require("./outputs.cjs");
const { Builder, Unbuildable, overwrite } = require("./rebuilding.cjs");

const ROOM = 20_000;
const PATIENCE = 8; // time-outs, after which a case gets a fifth of its time
const WAITING = 5; // node's time-outs follow the wall clock, so a busy machine needs this much more
const LIMITED = new Script("globalThis.harnessWork()");
const { exit } = process;
const { setTimeout, clearTimeout } = globalThis;

class TooSlow extends Error {}
class Missing extends Error {}

const isFull = (error) => error instanceof RangeError && /call stack|Invalid (string|array|typed array) length|alloc/.test(error.message);
const isSlow = (error) => error instanceof TooSlow || isFull(error);
const isVoid = (error) => isSlow(error) || error instanceof Missing || error instanceof Unbuildable;

class Replayer {
  constructor(order, root) {
    Object.assign(this, { order, root, stopped: 0, timeouts: 0, isReplaying: false, visible: new Set(order.visible) });
    this.built = new Map();
    this.modules = new Modules(root, Object.values(order.modules));
    watchEffects((name, paths) => {
      if (paths.every((one) => (one + "/").startsWith(outputs.home()))) return;
      if (this.isReplaying && ++this.stopped) throw new Error(`${name} is denied in a replay`);
    });
    process.exit = () => {
      throw new Error("process.exit");
    };
  }

  limited(work) {
    globalThis.harnessWork = work;
    try {
      return LIMITED.runInThisContext({ timeout: this.milliseconds, displayErrors: false });
    } catch (error) {
      throw error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? new TooSlow() : error;
    }
  }

  async finished(result) {
    const listed = async (items = []) => {
      for await (const item of result) if (items.push(item) > ROOM) break;
      return items;
    };
    let timer;
    const late = new Promise((_, reject) => (timer = setTimeout(() => reject(new TooSlow()), 1000 + 4 * this.milliseconds)));
    try {
      return await Promise.race([result[Symbol.asyncIterator] ? listed() : result, late]);
    } finally {
      clearTimeout(timer);
    }
  }

  // A function that makes the step's call, and its arguments.
  prepared(step, builder) {
    const name = step.name.split(".").pop();
    const args = step.args.map((one) => this.shared(one, builder));
    if (step.on) {
      const owner = builder.build(step.on);
      if (name.endsWith("()")) return [() => owner(...args), args];
      if (!(name in owner)) throw new Missing();
      return [() => (step.role === "read" ? owner[name] : owner[name](...args)), args];
    }
    const [real, home] = this.modules.find(step.file, step.name);
    if (!real) throw this.modules.loaded.size ? new Missing() : new Unbuildable();
    return [() => (step.role === "new" ? new real(...args) : real.apply(home, args)), args];
  }

  // A benchmark most often hands in the very same object again, and a cache may know it by that.
  shared(plain, builder) {
    const key = this.order.shares && typeof plain === "object" ? JSON.stringify(plain) : "";
    if (!key || /"(\$|as)":"(ref|iterator|new|output|code)"/.test(key)) return builder.build(plain);
    if (!this.built.has(key)) this.built.set(key, builder.build(plain));
    return this.built.get(key);
  }

  builder() {
    return new Builder((name) => this.modules.find(...name.split(":"))[0]);
  }

  *answer(step, builder, given) {
    const [call, args] = this.prepared(step, builder);
    (given.get(step.reuses) ?? []).forEach((one, at) => overwrite(one, args[at]) && (args[at] = one));
    given.set(step.step, args);
    const plain = () => args.map((x, at) => (isContainer(x) && step.args[at]?.$ !== "ref" ? new Encoder(ROOM).encode(x) : null));
    const [before, encoder] = [JSON.stringify(plain()), new Encoder(ROOM, null, this.visible)];
    encoder.drains = true;
    builder.heard = [];
    builder.later += step.waits ?? 0;
    const answer = {};
    let result, paths;
    try {
      result = call();
      if (isPending(result)) result = yield result;
      const at = step.args.findIndex((one) => one?.$ === "output");
      if (at >= 0) [paths, result] = [[result, args[at]], outputs.collected(result, at, args[at])];
      answer.result = step.role === "new" ? encoder.found.push(result) && null : encoder.encode(result);
    } catch (error) {
      if (isVoid(error)) throw error;
      return this.failure(error);
    }
    builder.objects.set(step.step, paths ?? (step.hands_on ? [result] : encoder.found));
    const encoded = (x) => JSON.stringify(new Encoder(ROOM).encode(x));
    if (step.keeps && isContainer(result)) builder.kept = [result, encoded(result)];
    else if (builder.kept && encoded(builder.kept[0]) !== builder.kept[1]) answer.earlier = JSON.parse(encoded(builder.kept[0]));
    const after = plain();
    if (JSON.stringify(after) !== before) answer.after = after;
    if (builder.heard.length) answer.heard = new Encoder(ROOM).encode(builder.heard);
    if (step.spoils && isContainer(result) && !Object.isFrozen(result)) overwrite(result, new result.constructor());
    return answer;
  }

  // The engine's own errors point at the expression that failed, and a deliberate one at its `new` or `throw`.
  failure(error) {
    const kinds = [];
    for (let one = Object(error); (one = Object.getPrototypeOf(one)); ) kinds.push(one.constructor?.name);
    const place = /^\s+at .*?((?:file:\/\/)?\/[^?)]*?)(?:\?fresh=\d+)?:(\d+):\d+\)?$/m.exec(error?.stack ?? "");
    let deliberate = !(error instanceof Error) || !(kinds[0] in globalThis) || kinds[0] === "Error";
    if (place && !deliberate && !/^\s+at .*<anonymous>\)$/.test(error.stack.split("\n").find((line) => /^\s+at /.test(line)))) {
      const file = place[1].startsWith("file:") ? fileURLToPath(place[1]) : place[1];
      const line = file.startsWith(this.root) && fs.readFileSync(file, "utf8").split("\n")[place[2] - 1];
      deliberate = new RegExp(`\\b${kinds[0]}\\(`).test(line || "");
    }
    return { raised: kinds[0], kinds, message: String(error?.message ?? error).slice(0, 200), deliberate: deliberate && !error?.code };
  }

  *answers({ steps }) {
    const [builder, answers, given] = [this.builder(), [], new Map()];
    for (const step of steps) {
      seedRandom(this.order.seed ?? 0);
      try {
        answers.push(yield* this.answer(step, builder, given));
      } catch (error) {
        if (!(error instanceof Missing)) throw error;
        answers.push({ missing: true });
      }
    }
    const [last, answer] = [steps.at(-1), answers.at(-1)];
    for (const one of "result" in answer ? builder.handed : []) {
      const held = Object.entries(one).filter(([, value]) => isContainer(value));
      for (const [name, value] of held) answer[`state ${one.constructor.name}.${name}`] = new Encoder(ROOM).encode(value);
    }
    if ((last.on || last.role === "new") && "result" in answer) {
      const owner = builder.build(last.on ?? { $: "ref", step: last.step, n: 0 });
      answer.owner = new Encoder(ROOM, null, this.visible).encode(owner);
    }
    return { answers };
  }

  // Steps that only warm the code are left out. A step that throws costs what it took until then.
  *cost({ steps }) {
    const [builder, total] = [this.builder(), { seconds: 0, ticks: 0, raised: 0 }];
    for (const step of steps) {
      const [call, args] = this.prepared(step, builder);
      const [began, ticks] = [processorSeconds(), builder.ticks];
      let result;
      try {
        result = call();
        if (isPending(result)) result = yield result;
        if (this.order.forces && step.role !== "new") force(result);
      } catch (error) {
        if (isVoid(error)) throw error;
        total.raised += !step.warms;
      }
      total.seconds += step.warms ? 0 : processorSeconds() - began;
      total.ticks += step.warms ? 0 : builder.ticks - ticks;
      const encoder = new Encoder(ROOM);
      if (step.role !== "new" && step.is_used && !step.hands_on) encoder.encode(result);
      const paths = args.filter((_, at) => step.args[at]?.$ === "output");
      builder.objects.set(step.step, encoder.found.length ? encoder.found : [result, ...paths]);
    }
    return total;
  }

  // `work` yields what must be waited for. All that lies between runs under one time-out, as those are dear.
  async driven(work) {
    let next = () => work.next();
    for (;;) {
      const { done, value } = this.limited(next);
      if (done) return value;
      next = await this.finished(value).then((x) => () => work.next(x), (error) => () => work.throw(error));
    }
  }

  // `void` says why the case tells nothing, if it does not.
  async guarded(one) {
    this.milliseconds = Math.ceil((1000 * WAITING * one.limit) / (this.timeouts > PATIENCE ? 5 : 1));
    this.stopped = 0;
    this.isReplaying = true;
    try {
      const told = await this.driven(this.order.costs ? this.cost(one) : this.answers(one));
      return { ...told, void: this.stopped ? "denied" : "" };
    } catch (error) {
      this.timeouts += isSlow(error);
      return { answers: [], void: this.stopped ? "denied" : isSlow(error) ? "slow" : "unbuilt" };
    }
  }
}

// To look into a proxy may set off the very work that it has put off.
const isPending = (x) => !types.isProxy(x) && [x?.then, x?.[Symbol.asyncIterator]].some((one) => typeof one === "function");

// Writes a line about the modules, and then one for each case, to the file that HARNESS_ANSWERS names.
async function main(order) {
  const out = fs.openSync(process.env.HARNESS_ANSWERS, "a");
  const write = (line) => fs.writeSync(out, JSON.stringify(line) + "\n");
  const root = fs.realpathSync(process.env.HARNESS_COPY || ".");
  process.chdir(order.cwd.replace("{COPY}", root));
  process.argv.length = 2;
  process.stdout.write = () => true;
  process.on("unhandledRejection", () => {}).on("uncaughtException", () => {});
  const coverage = new Coverage(root, order.cases.some((one) => one.lines));
  const replayer = new Replayer(order, root);
  await replayer.modules.load();
  let loading = 0;
  for (let turn = 0; order.forces && turn < 2; turn++) {
    // By now, all that they import has been loaded.
    const began = processorSeconds();
    await replayer.modules.load();
    loading = processorSeconds() - began;
  }
  write({ interfaces: order.describes ? replayer.modules.describe() : {}, loading });
  const ends = processorSeconds() + order.seconds;
  const latest = process.uptime() + WAITING * order.seconds;
  for (const one of order.cases) {
    if (one.lines) coverage.lookFor(one.lines);
    if (order.alone) await replayer.modules.load();
    write({ ...(await replayer.guarded(one)), lines: coverage.reached() });
    outputs.clear();
    if (processorSeconds() > ends || process.uptime() > latest) break;
  }
  exit(0);
}

module.exports = { main };
