// Puts a wrapper round what a loaded module holds: its functions, and the methods of its classes.
"use strict";

const { isPlain } = require("./encoding.cjs");

const DECLARED = /^(?:export\s+)?(?:default\s+)?(?:async\s+)?(?:function\s*\*?|class|let|const|var)\s*([\w$]+)(?![\w$]|\s*=\s*require\()/gm;
const wrappers = new WeakMap(); // of each function, and of each wrapper itself
const opened = new WeakSet();

const isOwn = (x) => typeof x === "function" && !/\[native code\]\s*}$/.test(Function.prototype.toString.call(x));

function isExported(text, name) {
  const word = name.replace(/\$/g, "\\$");
  return new RegExp(`^export\\s*(?:[\\w\\s*]*\\s${word}(?![\\w$])|{[^}]*(?<![\\w$])${word}(?![\\w$]))`, "m").test(text);
}

class ModuleWrapper {
  // `call(real, target, self, args, newTarget)` stands in for each call.
  constructor(file, text, call) {
    Object.assign(this, { file, text, call });
  }

  target(real, name, role) {
    const at = this.text.indexOf(Function.prototype.toString.call(real).slice(0, 200));
    const line = at < 0 ? 0 : this.text.slice(0, at).split("\n").length;
    return { file: this.file, module: this.file, name, line, role };
  }

  wrapper(real, name, role) {
    if (!wrappers.has(real)) {
      const target = this.target(real, name, role);
      const wrapper = new Proxy(real, {
        apply: (_, self, args) => this.call(real, target, self, args),
        construct: (_, args, kind) => {
          return this.call(real, { ...target, role: "new" }, null, args, kind === wrapper ? real : kind);
        },
      });
      wrappers.set(real, wrapper).set(wrapper, wrapper);
    }
    return wrappers.get(real);
  }

  members(home, prefix, role, depth = 0) {
    if (opened.has(home)) return;
    opened.add(home);
    for (const [name, how] of Object.entries(Object.getOwnPropertyDescriptors(home))) {
      if (name === "constructor" || name === "prototype" || !how.configurable) continue;
      if (isOwn(how.value)) {
        if (role !== "method") this.classOf(how.value, prefix + name);
        Object.defineProperty(home, name, { ...how, value: this.wrapper(how.value, prefix + name, role) });
      } else if (role === "method" && how.get) {
        Object.defineProperty(home, name, { ...how, get: this.wrapper(how.get, prefix + name, "read") });
      } else if (role === "function" && !depth && how.value && typeof how.value === "object" && isPlain(how.value)) {
        this.members(how.value, `${prefix}${name}.`, role, depth + 1);
      }
    }
  }

  classOf(real, name) {
    if (real.prototype) this.members(real.prototype, name + ".", "method");
    this.members(real, name + ".", "function", 1);
  }

  // `evaluate` runs code in the module's own scope. Unless `everything`, functions that stay inside are spared.
  wrap(evaluate, module, everything) {
    const exported = module?.exports;
    for (const [, name] of this.text.matchAll(DECLARED)) {
      try {
        const value = evaluate(name);
        const isShown = isExported(this.text, name);
        const shown = name === "harnessDefault" ? "default" : name;
        if (isOwn(value)) {
          this.classOf(value, shown);
          if (everything || isShown) evaluate(`${name} = value`, this.wrapper(value, shown, "function"));
        } else if (isShown && value && isPlain(value)) {
          this.members(value, shown === "default" ? "" : shown + ".", "function", 1);
        }
      } catch {
        continue; // a constant, or a word in a string
      }
    }
    if (isOwn(exported)) {
      this.classOf(exported, exported.name || "default");
      module.exports = this.wrapper(exported, exported.name || "default", "function");
    } else if (exported && typeof exported === "object") {
      this.members(exported, "", "function");
    }
  }
}

module.exports = { ModuleWrapper, isOwn };
