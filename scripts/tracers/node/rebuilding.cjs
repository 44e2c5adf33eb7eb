// JavaScript's values, made again from the plain data of encoding.cjs.
"use strict";

const { types } = require("util");
const { isFake } = require("./encoding.cjs");
const { placed } = require("./files.cjs");
const outputs = require("./outputs.cjs");

// This value cannot be made here, so a call that takes it tells nothing.
class Unbuildable extends Error {}

// A callback travels without the variables that it closes over. This stands in for each of them.
const SINK = new Proxy(function () {}, {
  get: (_, name) => (name === Symbol.toPrimitive ? () => 0 : name === "then" ? undefined : SINK),
  set: () => true,
  apply: () => undefined,
});

function compiled(source) {
  const scope = new Proxy({}, {
    has: (_, name) => !(name in globalThis),
    get: (own, name) => (name === Symbol.unscopables ? undefined : (own[name] ?? SINK)),
  });
  const inScope = (text) => new Function("scope", `with (scope) return (${text});`)(scope);
  try {
    return inScope(source);
  } catch {
    return Object.values(inScope(`{${source}}`))[0]; // a method's text is no expression
  }
}

// Make `target` hold what `value` does, in place, as far as its type allows.
function overwrite(target, value) {
  if (target === null || typeof target !== "object" || target.constructor !== value?.constructor) return false;
  if (Array.isArray(target)) {
    target.length = 0;
    for (const item of value) target.push(item);
  } else if (types.isTypedArray(target)) {
    if (target.length !== value.length) return false;
    target.set(value);
  } else if (types.isMap(target) || types.isSet(target)) {
    target.clear();
    value.forEach((item, key) => (types.isMap(target) ? target.set(key, item) : target.add(item)));
  } else if (types.isDate(target)) {
    target.setTime(value.getTime());
  } else {
    for (const name of Object.keys(target)) delete target[name];
    Object.defineProperties(target, Object.getOwnPropertyDescriptors(value));
  }
  return true;
}

// Serves one case: within it, equal callbacks are the same object. `named` finds one of the project's classes.
class Builder {
  constructor(named = () => undefined) {
    Object.assign(this, { named, objects: new Map(), ticks: 0, later: 0, heard: [], handed: [], callbacks: new Map() });
  }

  build(plain) {
    try {
      return this.made(plain);
    } catch (error) {
      throw new Unbuildable(String(error));
    }
  }

  made(x) {
    if (x === null || typeof x !== "object") return x;
    if (Array.isArray(x)) return x.map((one) => this.made(one));
    if (!("$" in x)) return this.record(x);
    if (x.cut) throw new Unbuildable();
    switch (x.$) {
      case "undefined":
        return undefined;
      case "number":
        return x.as === "BigInt" ? BigInt(x.v) : Number(x.v);
      case "text":
        return x.as === "file" ? placed(x) : Buffer.from(x.v, "latin1");
      case "output":
        return outputs.placed(x);
      case "list":
        return x.as === "iterator" ? this.made(x.v).values() : globalThis[x.as].from(this.made(x.v));
      case "set":
        return new Set(this.made(x.v));
      case "map":
        return x.as === "Map" ? new Map(this.made(x.v)) : Object.fromEntries(this.made(x.v));
      case "new":
        if (x.script) return this.instance(x);
        return new (this.lookUp(x.as))(...this.made(x.v));
      case "name":
        return this.lookUp(x.as);
      case "ref":
        return this.objects.get(x.step)[x.n] ?? this.made({ $: "opaque" });
      case "code":
        return this.callback(x.data);
      default:
        throw new Unbuildable();
    }
  }

  record(x) {
    const made = Object.fromEntries(Object.entries(x).map(([key, one]) => [key, this.made(one)]));
    if (isFake(made)) this.handed.push(made);
    return made;
  }

  instance({ script, names, v }) {
    const attributes = Object.fromEntries(names.map((name, at) => [name, this.made(v[at])]));
    // Only its constructor gives an object its private members.
    const blank = /\bthis\.#/.test(script) ? new (compiled(script))() : Object.create(compiled(script).prototype);
    this.handed.push(Object.assign(blank, attributes));
    return this.handed.at(-1);
  }

  lookUp(name) {
    const found = name.includes(":") ? this.named(name) : name.split(".").reduce((x, step) => x[step], globalThis);
    if (found === undefined) throw new Unbuildable();
    return found;
  }

  callback(source) {
    if (!this.callbacks.has(source)) {
      const apply = (real, self, args) => {
        this.ticks++;
        const result = Reflect.apply(real, self, args);
        if ((result === undefined || result === SINK) && args.length) this.heard.push(args);
        return this.later && !args.length && (result === SINK || typeof result === "number") ? result + this.later : result;
      };
      this.callbacks.set(source, new Proxy(compiled(source), { apply }));
    }
    return this.callbacks.get(source);
  }
}

module.exports = { Builder, Unbuildable, overwrite };
