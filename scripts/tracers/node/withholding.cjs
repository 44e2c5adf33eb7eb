"use strict";
// Some fields of a call's records are taken out for as long as the call lasts.

const { isPlain } = require("./encoding.cjs");

const DEEPEST = 4;

function* records(x, depth) {
  if (x === null || typeof x !== "object") return;
  if (isPlain(x)) yield x;
  if (depth && (Array.isArray(x) || isPlain(x))) for (const part of Object.values(x)) yield* records(part, depth - 1);
}

// Each layout has the fields of a kind of record, and those of them to take out.
function without(work, args, layouts) {
  const taken = [];
  for (const record of records(args, DEEPEST + 1)) {
    const keys = Object.keys(record);
    const [, names] = layouts.find(([fields]) => fields.length === keys.length && fields.every((one) => one in record)) ?? [];
    if (!names || Object.isSealed(record)) continue;
    taken.push([record, { ...record }]);
    for (const name of names) delete record[name];
  }
  try {
    return work();
  } finally {
    for (const [record, whole] of taken) {
      const now = { ...whole, ...record }; // in the old order
      for (const name of Object.keys(record)) delete record[name];
      Object.assign(record, now);
    }
  }
}

module.exports = { without };
