// JavaScript's values as the plain data that helpers/values/plain.py describes.
"use strict";

const { types } = require("util");

const DEEPEST = 40;
const MOST_DRAWN = 2000;
const NATIVES = new Map();
for (const name of ["Number", "String", "Boolean", "parseInt", "parseFloat", "BigInt"]) NATIVES.set(globalThis[name], name);
for (const name of Object.getOwnPropertyNames(Math)) NATIVES.set(Math[name], `Math.${name}`);

const kindOf = (x) => x.constructor?.name ?? "Object";
const isPlain = (x) => [null, Object.prototype].includes(Object.getPrototypeOf(x));
const isIterator = (x) => typeof x.next === "function" && typeof x[Symbol.iterator] === "function";

const isFake = (x) => isPlain(x) && Object.values(Object.getOwnPropertyDescriptors(x)).some((how) => typeof how.value === "function");

// Of a call's arguments, only these are watched for changes. An object with methods may be counting the calls.
function isContainer(x) {
  if (x === null || typeof x !== "object") return false;
  const isCollection = Array.isArray(x) || ArrayBuffer.isView(x) || x instanceof Map || x instanceof Set;
  return isCollection || x instanceof Date || (isPlain(x) && !isFake(x));
}

// An argument whose methods a call may use. Two collections in it may have to agree, which a variation would undo.
function isCollaborator(x) {
  const bodies = Object.values(x).filter((one) => typeof one === "object" && (one?.size ?? one?.length ?? one));
  return /^class\s+[\w$]+\s*{/.test(String(x.constructor)) && bodies.length <= 1;
}

function* take(items, count) {
  for (const item of items) {
    yield item;
    if (--count <= 0) return;
  }
}

// The names of an object's properties, with those of its classes.
function properties(x) {
  const names = new Map();
  for (let one = x; one && one !== Object.prototype; one = Object.getPrototypeOf(one)) {
    for (const [name, how] of Object.entries(Object.getOwnPropertyDescriptors(one))) {
      if (!names.has(name) && name !== "constructor") names.set(name, how);
    }
  }
  return names;
}

// `known` gives the reference of an object that an earlier call returned, if it is one. With it, a value is
// encoded so that it can be made again, and without it as a caller can see it. `visible` are the properties
// that code outside the editable files reads.
class Encoder {
  constructor(room, known = null, visible = new Set()) {
    Object.assign(this, { room, known, visible, drains: false, found: [], open: [], nesting: 0 });
  }

  encode(x) {
    this.room -= typeof x === "string" ? 1 + (x.length >> 3) : 1;
    if (x === null || typeof x === "string" || typeof x === "boolean") return x;
    if (typeof x === "number") return Math.abs(x) <= Number.MAX_SAFE_INTEGER ? x : { $: "number", as: "float", v: String(x) };
    if (typeof x === "bigint") return { $: "number", as: "BigInt", v: String(x) };
    if (x === undefined) return { $: "undefined" };
    if (typeof x === "symbol") return { $: "opaque", as: "symbol" };
    if (this.open.includes(x) || this.open.length > DEEPEST) return { $: "opaque", as: "cycle" };
    this.open.push(x);
    try {
      return this.known?.(x) ?? this.composite(x);
    } finally {
      this.open.pop();
    }
  }

  items($, as, items) {
    const v = [];
    for (const item of items) {
      if (this.room <= 0) return { $, as, v, cut: true };
      this.room += as === "Object" && $ === "map"; // the name of a field takes no room
      v.push($ === "map" || $ === "object" ? item.map((one) => this.encode(one)) : this.encode(item));
    }
    return { $, as, v };
  }

  composite(x) {
    if (typeof x === "function") return this.callable(x);
    if (Array.isArray(x)) {
      const made = this.items("list", "Array", x);
      return made.cut ? { ...made, size: x.length } : made.v;
    }
    if (Buffer.isBuffer(x)) return { $: "text", as: "Buffer", v: this.encode(x.toString("latin1")) };
    if (types.isTypedArray(x)) return this.items("list", kindOf(x), x);
    if (types.isMap(x)) return this.items("map", "Map", x);
    if (types.isSet(x)) return this.items("set", "Set", x);
    if (types.isDate(x)) return this.items("new", "Date", [x.getTime()]);
    if (types.isRegExp(x)) return this.items("new", "RegExp", [x.source, x.flags]);
    if (types.isNativeError(x)) return { $: "opaque", as: kindOf(x) };
    if (isIterator(x)) {
      const made = this.items("list", "iterator", this.drains ? take(x, MOST_DRAWN) : []);
      return !this.drains || made.v.length === MOST_DRAWN ? { ...made, cut: true } : made;
    }
    if (this.known && this.open.length <= 2 && isCollaborator(x)) {
      return { ...this.items("new", kindOf(x), Object.values(x)), names: Object.keys(x), script: String(x.constructor) };
    }
    const hasMethods = isPlain(x) && [...properties(x).values()].some((how) => typeof how.value === "function");
    if (this.known || (isPlain(x) && !hasMethods)) {
      if (types.isProxy(x) || [...properties(x).values()].some((how) => how.get)) this.found.push(x);
      const made = this.items("map", "Object", Object.entries(x));
      return made.cut || "$" in x ? made : Object.fromEntries(made.v);
    }
    this.found.push(x);
    const facets = [...this.facets(x)];
    this.nesting++;
    try {
      return this.items("object", kindOf(x), facets);
    } finally {
      this.nesting--;
    }
  }

  callable(x) {
    if (NATIVES.has(x)) return { $: "name", as: NATIVES.get(x) };
    if (this.known) return { $: "code", as: x.name, data: Function.prototype.toString.call(x) };
    this.found.push(x);
    return { $: "object", as: "function", v: [] };
  }

  // Properties that no outside code reads are the class's own business, unless it is a mere record.
  *facets(x) {
    const all = [...properties(x)].filter(([name]) => name[0] !== "_");
    const data = all.filter(([, how]) => typeof how.value !== "function").map(([name]) => name);
    // A getter may make a new object each time, so those of an object within another are not followed.
    const computed = new Set(this.nesting ? all.filter(([, how]) => how.get).map(([name]) => name) : []);
    for (const name of data.sort()) {
      if ((data.length < all.length && !this.visible.has(name)) || computed.has(name)) continue;
      try {
        yield [name, x[name]];
      } catch {
        continue;
      }
    }
    if (typeof x[Symbol.iterator] === "function" && (x.length ?? x.size) !== undefined) {
      yield ["list()", [...take(x, MOST_DRAWN)]];
    }
    if (typeof x.toString === "function" && x.toString !== Object.prototype.toString) yield ["str()", String(x)];
  }
}

// Do whatever work a result has put off, and say whether it may have. If a container's first items are plain
// data, they stand for the rest.
function force(x, depth = 0) {
  if (x === null || typeof x !== "object" || depth > 5 || types.isTypedArray(x)) return false;
  let [parts, isLazy] = [[], types.isProxy(x)];
  if (Array.isArray(x) && !isLazy) parts = x;
  else if (types.isMap(x) || types.isSet(x)) parts = x.values();
  else if (typeof x[Symbol.iterator] === "function") [parts, isLazy] = [[...take(x, 1e6)], true];
  else if (isPlain(x)) {
    const names = Object.keys(x);
    isLazy ||= names.slice(0, 20).some((name) => Object.getOwnPropertyDescriptor(x, name).get);
    parts = (isLazy ? names : names.slice(0, 20)).map((name) => x[name]);
  } else {
    parts = [...properties(x)].filter(([, how]) => how.get).map(([name]) => x[name]);
    isLazy ||= parts.length > 0;
  }
  let [count, holdsLazy] = [0, false];
  for (const part of parts) {
    holdsLazy = force(part, depth + 1) || holdsLazy;
    if (++count >= (isPlain(x) ? 20 : 6) && !holdsLazy) break;
  }
  return isLazy || holdsLazy;
}

module.exports = { Encoder, force, isContainer, isFake, isIterator, isPlain, properties, take };
