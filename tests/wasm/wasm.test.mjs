// BUILT is the folder of the WebAssembly build, and WILY is the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

import { Guest, load } from "./guest.mjs";

const WILY_ERROR_IO = 13;
const WILY_COMMAND_START = 0;
const WILY_OUTCOME_SUCCESS = 0;
const SIZE_OF_SETTINGS = 32;
const COMMAND = { size: 32, ticket: 8, action: 16, kind: 30 };

function guardsWorld(guest) {
  const source = guest.texts("guard.yaml", readFileSync("examples/rust/guard.yaml", "utf8"));
  const [out, settings] = [guest.room(), guest.room()];
  guest.call("wily_library_load", source, 1, out, 0);
  guest.call("wily_world_settings_init", settings, SIZE_OF_SETTINGS);
  const library = guest.word(out);
  const find = (kind, name) => guest.id(guest.fetch(`wily_library_find_${kind}`, library, guest.texts(name)));
  const world = guest.word(guest.fetch("wily_world_create", library, settings));
  const agent = guest.id(
    guest.fetch("wily_agent_spawn", world, find("brain", "guard"), 1n, guest.texts("ada")),
  );
  return { world, agent, find };
}

/** Finishes each action that the step starts, and returns their ids. */
function step(guest, world) {
  guest.call("wily_world_step", world, 0.1);
  const commands = guest.fetch("wily_world_take_commands", world);
  const started = [];
  for (let index = 0; index < guest.word(commands + 4); index++) {
    const command = guest.word(commands) + index * COMMAND.size;
    if (guest.view.getUint8(command + COMMAND.kind) !== WILY_COMMAND_START) continue;
    started.push(guest.id(command + COMMAND.action));
    guest.call("wily_ticket_finish", world, guest.id(command + COMMAND.ticket), WILY_OUTCOME_SUCCESS, 0);
  }
  guest.call("wily_debugger_update", world);
  return started;
}

test("the town has its digest, and the logs and saves of a 64-bit build are the same here", () => {
  Error.stackTraceLimit = 30;
  assert.equal(load("examples/portable.wasm").main(0, 0), 0);
});

test("a host of the C ABI records a game that the native program replays as identical", (context) => {
  const guest = new Guest();
  const { world, agent, find } = guardsWorld(guest);
  guest.call("wily_recorder_start_ring", world, 1 << 20, 0);
  const play = (health) => {
    guest.call("wily_key_set_float", world, agent, find("key", "health"), health);
    return new Set(Array.from({ length: 100 }, () => step(guest, world)).flat());
  };
  assert.deepEqual(play(90), new Set([find("action", "patrol")]));
  assert.deepEqual(play(10), new Set([find("action", "flee")]));

  const folder = mkdtempSync(`${tmpdir()}/wily-`);
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(`${folder}/guard.wlog`, guest.bytes(guest.fetch("wily_recorder_dump", world)));
  assert.match(
    execFileSync(process.env.WILY, ["replay", `${folder}/guard.wlog`]).toString(),
    /identical.*200/,
  );
});

test("ports and files are refused with the cause, and the debugger answers without them", () => {
  const guest = new Guest();
  const { world } = guardsWorld(guest);
  assert.equal(guest.wily.wily_channel_listen(world, 0, guest.room()), WILY_ERROR_IO);
  assert.match(guest.error, /cannot listen.*not supported/);
  assert.equal(guest.wily.wily_recorder_start(world, guest.texts("guard.wlog"), 0), WILY_ERROR_IO);
  assert.match(guest.error, /not supported/);

  step(guest, world);
  const reply = guest.bytes(guest.fetch("wily_debugger_ask", world, guest.texts('{"roster": {}}')));
  assert.match(reply.toString(), /"ada"/);
});
