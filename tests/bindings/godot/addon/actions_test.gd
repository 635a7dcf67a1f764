extends "stage.gd"

signal door_opened(by: String)

const ASSET := """
keys: { scared: bool, goal: vec3, has_path: { type: bool, ask: {} }, gap: { type: int, ask: { params: { of: int } } } }
actions: { idle: {}, flee: {}, nap: {}, knock: {}, trip: {}, vanish: {},
  climb: { slow_stop: 9 }, go: { to: vec3 }, hum: {} }
trees:
  napper: { priority: [{ while: scared, do: flee }, { sequence: [{ do: nap }, { do: idle }] }] }
  climber: { priority: [{ while: scared, do: flee }, { do: climb }] }
  caller: { selector: [{ sequence: [{ do: knock }, { do: trip }] }, { do: idle }] }
  ghost: { do: vanish }
  walker: { do: go, with: { to: goal }, track: true }
  mute: { selector: [{ do: hum }, { do: idle }] }
  scout: { if: has_path and gap(3) == 6, do: idle }
"""


func do_nap(run: WilyRun) -> void:
	await run.frame()
	calls.append("woke" if await doze(run) else "startled")


func doze(run: WilyRun) -> bool:
	return await run.frame() and await run.wait(0.1)


func do_knock(run: WilyRun) -> void:
	if await run.until(door_opened):
		calls.append("opened")


func do_trip(_run: WilyRun) -> bool:
	return false


func do_vanish(run: WilyRun) -> void:
	$Other.free()
	run.agent.body.queue_free()
	remove_child(run.agent.body)
	calls.append(str(run.is_running))


func do_climb(run: WilyRun) -> void:
	await run.forever()
	await run.wait(0.2)
	calls.append("down")


func do_go(run: WilyRun) -> void:
	while run.is_running:
		calls.append(str(run.args.to))
		await run.until(run.updated)


func ask_has_path() -> bool:
	await door_opened
	return true


func ask_gap(of: int) -> int:
	return of * 2


func test_a_method_that_awaits_ends_its_action_when_it_returns() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "napper"})
	play(3)
	expect_calls("+nap")
	play()
	expect_calls("woke -nap:true +idle")


func test_a_stopped_method_is_told_at_once_and_is_freed() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "napper"})
	var runs: Array[WeakRef] = []
	ann.action_started.connect(func(run: WilyRun) -> void: runs.append(weakref(run)))
	play(2)
	ann.keys.scared = true
	play(9)
	expect_calls("+nap -nap:takeover startled +flee")
	check.equal(runs[0].get_ref(), null)


func test_long_waits_that_are_stopped_do_not_pile_up() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "napper"})
	ann.action_started.connect(func(run: WilyRun) -> void: run.wait(3600))
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	for turn: int in 200:
		ann.keys.scared = not ann.keys.scared
		play()
	check.equal(calls.count("+flee"), 100)
	check.that(Performance.get_monitor(Performance.OBJECT_COUNT) < objects + 20)


func test_signals_are_awaited_and_instant_actions_take_no_frame() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "caller"})
	play()
	door_opened.emit("Bob")
	play()
	expect_calls("+knock opened -knock:true +trip -trip:false +idle")
	check.equal(door_opened.get_connections(), [])


func test_a_slow_stop_holds_the_next_action_back() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "climber"})
	play()
	ann.keys.scared = true
	play(2)
	expect_calls("+climb -climb:takeover")
	play()
	expect_calls("down +flee")


func test_tracked_arguments_arrive() -> void:
	begin(ASSET, true)
	var ann := spawn("Ann", {brain = "walker"})
	for x: int in 2:
		ann.keys.goal = Vector2(x, 5)
		play()
	expect_calls("+go (0.0, 5.0) (1.0, 5.0)")


func test_an_action_may_remove_its_own_agent_and_free_another() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "ghost"})
	spawn("Other", {brain = "napper"})
	play(3)
	expect_calls("+vanish -vanish:despawned false")
	await frames(2)
	check.equal(world.runtime.get_stats().agents, 0)


func test_an_action_that_nobody_performs_fails_and_is_reported_once() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "mute"})
	spawn("Bob", {brain = "mute"})
	play()
	expect_calls("+hum -hum:false +hum -hum:false +idle +idle")
	check.error("Ann: `hum` fails, since no WilyAction and no method do_hum performs it")


func test_answers_may_come_late() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "scout"})
	play(2)
	expect_calls("")
	door_opened.emit("")
	play()
	expect_calls("+idle")


func test_overrides_disabled_actions_and_changes_of_brain() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "napper"})
	play(4)
	calls.clear()
	ann.override_brain("caller")
	play()
	ann.end_override()
	play()
	expect_calls("-idle:brain_changed +knock -knock:brain_changed +idle")
	ann.brain = "naper"
	check.error("did you mean `napper`")
	check.equal(ann.brain, "napper")
	ann.set_action_enabled("knock", false)
	ann.brain = "caller"
	play()
	expect_calls("-idle:brain_changed +idle")
