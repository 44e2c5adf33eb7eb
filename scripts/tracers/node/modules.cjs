// The project's modules in a replay: loading them afresh, finding a function, and saying what they offer.
"use strict";

const path = require("path");
const { register } = require("module");
const { pathToFileURL } = require("url");
const { runInNewContext } = require("vm");
const { Encoder, isPlain, properties } = require("./encoding.cjs");

// Node runs an ES module once for each URL. This hook hands a `?fresh` mark on to the files that one imports.
async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const mark = /\?fresh=\d+$/.exec(context.parentURL ?? "");
  const isOwn = found.url.startsWith("file:") && !/\?|\/node_modules\//.test(found.url);
  return mark && isOwn ? { ...found, url: found.url + mark[0] } : found;
}

class Modules {
  constructor(root, files) {
    Object.assign(this, { root, files, loaded: new Map(), turn: 0, hasModules: false });
  }

  async load() {
    if (this.turn === 1 && this.hasModules) register?.(`data:text/javascript,export ${encodeURIComponent(resolve)}`);
    for (const file of Object.keys(require.cache)) {
      if (file.startsWith(this.root) && !file.startsWith(__dirname) && !file.includes("/node_modules/")) delete require.cache[file];
    }
    const mark = this.turn++ ? `?fresh=${this.turn}` : "";
    for (const file of this.files) {
      const place = path.join(this.root, file);
      try {
        const exported = this.hasModules && /\.m?[jt]s$/.test(file) ? null : this.required(place);
        this.hasModules ||= exported === null;
        this.loaded.set(file, exported ?? (await import(pathToFileURL(place) + mark)));
      } catch {
        this.loaded.delete(file);
      }
    }
  }

  // Null for an ES module.
  required(place) {
    try {
      const exported = require(place);
      return exported?.[Symbol.toStringTag] === "Module" ? null : exported;
    } catch {
      return null;
    }
  }

  // The function of this name, and the object that holds it. It may have moved to another module.
  find(file, name) {
    const [first, ...rest] = name.split(".");
    for (const exported of [this.loaded.get(file), ...this.loaded.values()].filter(Boolean)) {
      const homes = [exported, exported.default].filter(Boolean);
      const byKey = homes.filter((home) => Object.hasOwn(home, first)).map((home) => [home[first], home]);
      const byName = homes.flatMap((home) => [home, ...Object.values(home)]).filter((one) => one?.name === first);
      const whole = first === "default" && exported === this.loaded.get(file) ? [[exported]] : [];
      for (let [found, home] of [...byKey, ...byName.map((one) => [one]), ...whole]) {
        for (const step of rest) [found, home] = [found?.[step], found];
        if (typeof found === "function") return [found, home];
      }
    }
    return [];
  }

  describe() {
    return Object.fromEntries([...this.loaded].map(([file, exported]) => [file, described(exported)]));
  }
}

function described(exported) {
  const offered = { ...(exported.default && isPlain(exported.default) ? exported.default : {}), ...exported };
  if (typeof exported === "function") offered[exported.name || "default"] = exported;
  const found = {};
  for (const [key, thing] of Object.entries(offered)) {
    if (typeof thing !== "function" || key[0] === "_") continue;
    const name = key === "default" ? thing.name || key : key;
    found[name] = { ...signature(thing), listed: true };
    for (const [inner, how] of properties(thing.prototype)) {
      const isMethod = typeof how.value === "function";
      if (inner[0] !== "_") found[`${name}.${inner}`] = { ...(isMethod ? signature(how.value) : {}), method: isMethod };
    }
  }
  return found;
}

// The top-level items of the bracketed list that opens at `start`.
function listed(text, start) {
  const items = [""];
  let depth = 0;
  for (const [token] of text.slice(start).matchAll(/\/\*.*?\*\/|\/\/[^\n]*|(["'`])(?:\\.|.)*?\1|./gs)) {
    depth += "([{".includes(token) - ")]}".includes(token);
    if (!depth) break;
    if (token === "," && depth === 1) items.push("");
    else if (!/^\/[/*]/.test(token)) items[items.length - 1] += token;
  }
  return [items[0].slice(1), ...items.slice(1)].map((item) => item.trim()).filter(Boolean);
}

function literal(text) {
  try {
    return new Encoder(100).encode(JSON.parse(JSON.stringify(runInNewContext(`(${text})`, {}, { timeout: 100 }))));
  } catch {
    return null;
  }
}

// The names of a function's parameters and their defaults. That of `{ a = 1 } = {}` is `{ a: 1 }`.
function signature(real) {
  const text = Function.prototype.toString.call(real);
  const isClass = /^class\b/.test(text);
  const head = (isClass ? /\bconstructor\s*\(/ : /^[^(={]*\(/).exec(text);
  const items = head ? listed(text, head.index + head[0].length - 1) : (/^[\w$]+(?=\s*=>)/.exec(text) ?? []);
  const [parameters, defaults] = [[], {}];
  for (const item of items.filter((one) => !one.startsWith("..."))) {
    const name = /^[\w$]+/.exec(item)?.[0] ?? `options${parameters.length}`;
    const value = /^[\w$]+\s*=(.*)/s.exec(item);
    parameters.push(name);
    if (value) defaults[name] = literal(value[1]);
    if (item[0] === "{") {
      const pairs = listed(item, 0).map((one) => /^([\w$]+)[^=]*=(.*)/s.exec(one)).filter(Boolean);
      if (pairs.length) defaults[name] = Object.fromEntries(pairs.map(([, key, one]) => [key, literal(one)]));
    }
  }
  return { parameters, defaults, class: isClass, takes_more: true };
}

module.exports = { Modules };
