// A clock and a random number generator that are the tracer's own.
"use strict";

const usage = process.resourceUsage;

// Not from the usual clocks, which the project may have replaced.
function processorSeconds() {
  const { userCPUTime, systemCPUTime } = usage();
  return (userCPUTime + systemCPUTime) / 1e6;
}

// Math.random takes no seed, so Park and Miller's generator stands in for it.
function seedRandom(seed) {
  let state = ((seed + 1) * 1103515245) % 2147483647 || 1;
  Math.random = () => ((state = (state * 48271) % 2147483647) - 1) / 2147483646;
}

module.exports = { processorSeconds, seedRandom };
