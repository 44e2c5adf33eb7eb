// Which of the wanted lines a case is the first to reach, from V8's own block coverage.
"use strict";

const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

const PATIENCE = 30;

class Coverage {
  // It must start before the modules load, or V8 counts no blocks in them.
  constructor(root, isWanted) {
    Object.assign(this, { root, files: new Map() });
    if (!isWanted) return;
    this.session = new (require("inspector").Session)();
    this.session.connect();
    this.session.post("Profiler.enable");
    this.session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  // `wanted` holds the line numbers of each file.
  lookFor(wanted) {
    this.take();
    this.files.clear();
    this.callsWithNothingNew = 0;
    for (const [name, lines] of Object.entries(wanted)) {
      const place = path.join(this.root, name);
      const starts = [...fs.readFileSync(place, "utf8").matchAll(/^[ \t]*/gm)].map((one) => one.index + one[0].length);
      this.files.set(String(pathToFileURL(place)), { name, left: new Map(lines.map((line) => [line, starts[line - 1]])) });
    }
  }

  take() {
    let scripts = [];
    this.session?.post("Profiler.takePreciseCoverage", (_, answer) => (scripts = answer.result));
    return scripts;
  }

  // Since the last time that it was asked.
  reached() {
    const found = [];
    // Asking V8 costs more than most cases do, so it is asked less often as less is found.
    const isDue = ++this.callsWithNothingNew < PATIENCE || this.callsWithNothingNew % PATIENCE === 0;
    for (const script of isDue && [...this.files.values()].some((file) => file.left.size) ? this.take() : []) {
      const { name, left } = this.files.get(script.url) ?? { left: [] };
      const ranges = script.functions.flatMap((one) => one.ranges);
      for (const [line, at] of left) {
        const around = ranges.filter((one) => one.startOffset <= at && at < one.endOffset);
        const innermost = around.sort((a, b) => a.endOffset - a.startOffset - (b.endOffset - b.startOffset))[0];
        if (innermost?.count && left.delete(line)) found.push(`${name}:${line}`);
      }
    }
    if (found.length) this.callsWithNothingNew = 0;
    return found;
  }
}

module.exports = { Coverage };
