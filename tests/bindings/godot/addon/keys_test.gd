extends "stage.gd"

const ASSET := """
keys:
  health: { type: float, default: 100 }
  ammo: int
  mood: { type: enum, values: [calm, cross] }
  foe: entity
  post: vec3
  alarm: { type: trigger, scope: group }
  hour: { type: int, scope: world }
  jobs: { type: list, scope: world, fields: { gizmo_extents: float, size: { type: enum, values: [small, big] } } }
slots: { bench: {} }
actions: { idle: {}, flee: {} }
trees:
  guard: { priority: [{ if: alarm, do: flee }, { do: idle }] }
  sitter: { claim: { slot: bench }, do: idle }
"""


class Job:
	extends Node3D

	var keys: WilyKeys
	var size: String:
		get:
			return "big" if keys.hour > 8 else "small"


func test_each_type_goes_in_and_comes_out() -> void:
	begin(ASSET)
	var keys := spawn("Ann", {brain = "guard"}).keys
	keys.health -= 30
	for pair: Array in [["health", 70.0], ["ammo", 3], ["mood", "cross"], ["post", Vector3(1, 2, 3)], ["hour", 9]]:
		keys.write(pair[0], pair[1])
		check.equal(keys.read(pair[0]), pair[1])
	check.equal(world.keys.hour, 9)
	for foe: Variant in [self, 7, null]:
		keys.foe = foe
		check.equal(keys.foe, foe)
	var gone := Node.new()
	keys.foe = gone
	gone.free()
	check.equal(keys.foe, null)


func test_a_shift_of_the_origin_moves_a_running_actions_arguments() -> void:
	begin("keys: { goal: vec3 }\nactions: { flee: { to: vec3 } }\ntrees: { coward: { do: flee, with: { to: goal } } }")
	var ann := spawn("Ann", {brain = "coward", initial_keys = {goal = Vector3(1, 2, 3)}})
	play()
	world.shift_origin(Vector3(100, 0, 0))
	check.equal([ann.get_running_actions()[0].args.to, ann.keys.goal], [Vector3(101, 2, 3), Vector3(101, 2, 3)])


func test_a_bad_write_names_its_cause_and_changes_nothing() -> void:
	begin(ASSET)
	var keys := spawn("Ann", {brain = "guard"}).keys
	var before := world.runtime.get_state_hash()
	for row: Array in [
		["helth", 1, "did you mean `health`"],
		["health", "full", "Ann: `health`: it takes a number"],
		["health", NAN, "health"],
		["ammo", 1.5, "an int of 32 bits"],
		["ammo", 1 << 40, "an int of 32 bits"],
		["mood", "glad", "`glad` is not one of calm, cross"],
		["post", Vector2.ONE, "is a Vector3"],
		["foe", -1, "a node or a whole number"],
		["alarm", true, "a trigger is fired"],
		["jobs", 3, "takes an Array"],
		["jobs", [3], "a number and a position"],
		["jobs", [{entity = 3, position = Vector3.ONE, pay = 1}], "no field `pay`"],
	]:
		check.equal(keys.write(row[0], row[1]), false)
		check.error(row[2])
	check.equal(world.runtime.get_state_hash(), before)


func test_early_writes_come_after_the_inspectors() -> void:
	begin(ASSET)
	var ann := make("Ann", {brain = "guard", initial_keys = {health = 50, ammo = 4, foe = ^".."}})
	ann.keys.health -= 10
	add_child(ann.get_parent())
	check.equal([ann.keys.health, ann.keys.ammo, ann.keys.foe], [40.0, 4, ann.body])


func test_a_trigger_reaches_one_group() -> void:
	begin(ASSET)
	var agents := [1, 1, 2].map(func(group: int) -> WilyAgent: return spawn("A", {brain = "guard", group = group}))
	play()
	world.group_keys(1).fire("alarm")
	play()
	var doing := agents.map(func(agent: WilyAgent) -> String: return agent.get_running_actions()[0].action)
	check.equal(doing, ["flee", "flee", "idle"])


func test_lists_take_nodes_and_numbers() -> void:
	begin(ASSET)
	var marker := Marker3D.new()
	add_child(marker)
	marker.position.x = 4
	world.keys.jobs = [marker, {entity = 8, position = Vector3.ONE}]
	world.keys.put("jobs", {entity = 9, position = Vector3.UP, size = "big"})
	check.equal([world.keys.remove("jobs", 8), world.keys.remove("jobs", 8)], [true, false])
	var wanted := [
		{entity = marker, position = Vector3(4, 0, 0), gizmo_extents = 0.25, size = "small"},
		{entity = 9, position = Vector3.UP, gizmo_extents = 0.0, size = "big"},
	]
	check.equal(world.keys.jobs, wanted)


func test_a_bound_key_follows_its_property() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "guard", position = Vector3(7, 0, 0)})
	ann.bind_key("health", ann.body, "position:x")
	play()
	ann.bind_key("health", null)
	ann.body.position.x = 9
	play()
	check.equal(ann.keys.health, 7.0)


func test_a_nodes_claim_lasts_until_it_leaves() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "sitter"})
	var cat := Node.new()
	add_child(cat)
	play()
	check.equal([world.claim(cat, "bench"), world.get_holders("bench")], [false, [ann.body]])
	check.that(world.seize(cat, "bench") and world.claim(cat, "", 5) and world.release(cat, "", 5))
	play(3)
	expect_calls("+idle -idle:claim_lost")
	cat.free()
	play(30)
	expect_calls("+idle")


func test_typed_collections_and_string_names_will_do() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = &"guard"})
	ann.keys.mood = &"cross"
	ann.keys.post = Vector3i.ONE
	check.equal([ann.keys.mood, ann.keys.post], ["cross", Vector3.ONE])
	var by_name: Dictionary[StringName, Variant] = {entity = 1, position = Vector3.UP, size = &"big"}
	var by_text: Dictionary[String, Variant] = {"entity": 2, "position": Vector3.UP, "size": "big"}
	var by_node: Dictionary[String, Node] = {"entity": ann.body}
	world.keys.jobs = [by_name, by_text, by_node] as Array[Dictionary]
	check.equal(world.keys.jobs.map(func(job: Dictionary) -> String: return job.size), ["big", "big", "small"])
	world.keys.jobs = [ann.body] as Array[Node3D]
	check.equal(world.keys.jobs.size(), 1)
	var saved: Dictionary[StringName, Variant] = {}
	saved.assign(world.save_state())
	check.that(world.restore_state(saved))


func test_a_field_may_be_worked_out_from_keys() -> void:
	begin(ASSET)
	var job := Job.new()
	job.keys = world.keys
	add_child(job)
	world.keys.hour = 9
	world.keys.jobs = [job]
	check.that(world.keys.write("jobs", [job]) and world.keys.put("jobs", job))
	check.equal(world.keys.jobs[0].size, "big")


func test_null_and_freed_nodes_are_refused_in_plain_words() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "guard"})
	world.make_noise(null, 5)
	check.error("Wily: the source is null")
	world.report_damage(null, ann.body, 1)
	check.error("the source is null")
	world.report_damage(ann.body, null, 1)
	check.error("the victim is null")
	for method: String in ["claim", "seize", "release"]:
		check.equal(world.call(method, null, "bench"), false)
		check.error("the holder is null")
	check.equal(ann.forget(null), false)
	var gone := Node3D.new()
	gone.free()
	for attempt: Callable in [
		world.claim.bind(self, "", gone),
		world.keys.remove.bind("jobs", gone),
		world.keys.put.bind("jobs", {entity = gone, position = Vector3.ONE}),
	]:
		check.equal(attempt.call(), false)
		check.error("Freed")
	check.equal(world.keys.write("jobs", [gone]), false)
	check.error("needs a node")


func test_a_key_is_not_bound_to_a_property_that_is_missing() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "guard"})
	ann.bind_key("health", ann.body, "helth")
	check.error("Ann: `health` cannot be bound, since there is no property `helth`")
	play()
	check.equal(ann.keys.health, 100.0)
