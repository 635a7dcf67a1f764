extends "stage.gd"
## What games do to their nodes while agents run.

const ASSET := """
keys: { coins: int, scared: bool }
slots: { bench: {} }
actions: { idle: {}, flee: {}, act: {} }
trees:
  idler: { do: idle }
  actor: { sequence: [{ do: act }, { do: idle }] }
"""

## What the action `act` does, once.
var deed: Callable


func do_act(run: WilyRun) -> void:
	var once := deed
	deed = Callable()
	if once.is_valid():
		await once.call(run)


func test_a_copy_of_a_running_body_is_an_agent_of_its_own() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "idler", initial_keys = {coins = 2}})
	await frames(1)
	play()
	ann.keys.coins = 5
	var copy := ann.body.duplicate()
	add_child(copy)
	await frames(1)
	play()
	var twin: WilyAgent = copy.get_child(0)
	check.equal([ann.keys.coins, twin.keys.coins, twin.get_running_actions().size()], [5, 2, 1])
	check.equal(copy.get_child_count(true), 2)
	expect_calls("+idle")


func test_an_action_may_reparent_its_body() -> void:
	begin(ASSET)
	var cart := Node3D.new()
	add_child(cart)
	deed = func(run: WilyRun) -> void: run.agent.body.reparent(cart)
	spawn("Ann", {brain = "actor"})
	play(2)
	expect_calls("+act -act:despawned +act -act:true +idle")


func test_an_action_may_restore_or_reload() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "actor"})
	var saved := world.save_state()
	for awaits: bool in [false, true]:
		deed = func(run: WilyRun) -> void:
			if awaits:
				await run.frame()
			world.restore_state(saved)
		ann.restart()
		play(3)
		check.equal(" ".join(calls.slice(-5)), "+act -act:reloaded +act -act:true +idle")
	world.assets = [asset_of(ASSET.replace("{ do: act }, { do: idle }", "{ do: act }, { do: flee }"))]
	deed = func(_run: WilyRun) -> void: world.reload()
	ann.restart()
	play(2)
	check.equal(calls[-1], "+flee")


func test_a_world_outlives_the_scenes_that_an_action_changes() -> void:
	begin(ASSET)
	var level := make("Ann", {brain = "actor"}).get_parent()
	level.get_child(0).owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	get_tree().change_scene_to_node(level)
	await frames(2)
	deed = func(_run: WilyRun) -> void: get_tree().change_scene_to_packed(scene)
	play()
	await frames(2)
	play()
	expect_calls("+act -act:despawned")
	check.equal(get_tree().current_scene.get_child(0).get_running_actions()[0].action, &"idle")
	get_tree().unload_current_scene()
	check.equal([world.runtime.get_stats().agents, world.dispatcher.agents.size()], [0, 0])


func test_a_world_stands_still_while_it_is_out_of_the_tree() -> void:
	begin(ASSET, false, WilyWorld.UpdateMode.PHYSICS)
	spawn("Ann", {brain = "idler"})
	var saved := world.save_state()
	remove_child(world)
	await frames(2)
	expect_calls("")
	check.that(world.save_state().is_empty() and not world.restore_state(saved))
	check.error("Wily knows nodes by their paths, and so needs a place in the tree")
	check.error("needs a place in the tree")
	add_child(world)
	await frames(2)
	expect_calls("+idle")


func test_a_level_that_comes_back_starts_its_brains_afresh() -> void:
	begin(ASSET, false, WilyWorld.UpdateMode.PHYSICS)
	var ann := spawn("Ann", {brain = "idler"})
	ann.keys.coins = 5
	await frames(2)
	var root := get_parent()
	root.remove_child(self)
	check.equal(world.save_state(), {})
	check.error("needs a place in the tree")
	root.add_child(self)
	await frames(2)
	expect_calls("+idle -idle:despawned +idle")
	check.equal(ann.keys.coins, 5)


func test_an_agent_begins_in_another_world_with_its_starting_values() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "idler", initial_keys = {coins = 2, scared = true}})
	play()
	world.free()
	ann.bind_key("coins", self, "process_priority")
	check.error("is in no world")
	remove_child(ann.body)
	begin(ASSET)
	add_child(ann.body)
	play()
	expect_calls("+idle -idle:despawned +idle")
	check.equal([ann.keys.coins, ann.keys.scared], [2, true])


func test_an_agent_takes_the_place_of_one_that_was_removed() -> void:
	begin(ASSET)
	var old := spawn("Ann", {brain = "actor"})
	var body := old.body
	body.remove_child(old)
	var successor := WilyAgent3D.new()
	successor.brain = "idler"
	body.add_child(successor)
	old.free()
	play()
	check.equal(successor.get_running_actions().map(func(run: WilyRun) -> String: return run.action), ["idle"])


func test_an_action_may_free_its_body_at_once() -> void:
	begin(ASSET)
	for awaits: bool in [false, true]:
		deed = func(run: WilyRun) -> void:
			if awaits:
				await run.frame()
			run.agent.body.free()
		spawn("Ann", {brain = "actor"})
		play(3)
		expect_calls("+act -act:despawned")


func test_a_body_that_is_queued_to_be_freed_leaves_nothing() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "idler"})
	play()
	var run: WeakRef = weakref(ann.get_running_actions()[0])
	ann.body.queue_free()
	play()
	await frames(2)
	expect_calls("+idle -idle:despawned")
	check.equal(run.get_ref(), null)


func test_a_restored_claim_lasts_until_its_holder_leaves() -> void:
	var saved := {}
	for is_loading: bool in [false, true]:
		begin(ASSET)
		var cat := Node.new()
		cat.name = "Cat"
		add_child(cat)
		check.that(world.restore_state(saved) if is_loading else world.claim(cat, "bench"))
		check.equal(world.get_holders("bench"), [cat])
		saved = world.save_state()
		cat.free()
		play()
		check.equal(world.get_holders("bench"), [])
		world.free()
