// The part of ci/test-wasm that runs in Node.
//
//   run-wasm.mjs tests MODULE              runs a module that `rustc --test` built
//   run-wasm.mjs scalar|wide MODULE CASES  plays the cases in a module built without SIMD128, or with it
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";

const [mode, path, folder] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(path));
const start = () => new WebAssembly.Instance(module).exports;

// Each call has an instance of its own, since a trap leaves one unusable.
function digest(call, bytes, wide, soa) {
  const wasm = start();
  const at = wasm.input(bytes.length);
  new Uint8Array(wasm.memory.buffer).set(bytes, at);
  try {
    // Wrong arithmetic can keep a loop from ending. A case takes well under a second.
    const run = () => wasm[call](wide, soa);
    return String(BigInt.asUintN(64, runInNewContext("run()", { run }, { timeout: 60_000 })));
  } catch (trap) {
    if (trap.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") throw trap;
    return trap.stack;
  }
}

function compare(wide) {
  assert.equal(Boolean(start().is_wide_by_default()), wide, "the default width is not the build's");
  assert(start().refuses_threads(), "a second thread is not refused");
  const cases = readFileSync(`${folder}/expected`, "utf8").match(/.+/g);
  assert(cases, "there are no cases");
  const platforms = [["scalar hybrid", false, false]];
  if (wide) platforms.push(["simd128 hybrid", true, false], ["simd128 soa", true, true]);
  for (const [label, ...platform] of platforms) {
    let alike = 0;
    for (const [name, call, expected] of cases.map((line) => line.split(" "))) {
      const found = digest(call, readFileSync(`${folder}/${name}`), ...platform);
      if (found === expected) alike += 1;
      else console.error(`${name}, ${label}: the host gives ${expected}, but WebAssembly ${found}`);
    }
    console.log(`test-wasm: ${mode} build, ${label}: ${alike} of ${cases.length} digests are the host's`);
    if (alike < cases.length) process.exitCode = 1;
  }
}

// The target has no output, so a test that fails shows only as a trap.
Error.stackTraceLimit = 30;
if (mode === "tests") assert.equal(start().main(0, 0), 0);
else compare(mode === "wide");
