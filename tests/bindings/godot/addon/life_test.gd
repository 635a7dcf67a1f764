extends "stage.gd"

const ASSET := """
keys: { foe: entity, coins: int }
actions: { idle: {}, flee: {} }
trees:
  guard: { sequence: [{ wait: 1 }, { do: flee, timeout: 5 }] }
  idler: { do: idle }
"""


func test_after_a_typo_at_the_start_a_reload_brings_the_agents_in() -> void:
	begin(ASSET.replace("do: idle", "do: idel"))
	check.error(":7:16: error: unknown action `idel`")
	var ann := spawn("Ann", {brain = "idler"})
	ann.keys.coins = 3
	play()
	world.assets = [asset_of(ASSET)]
	check.that(world.reload())
	play()
	expect_calls("+idle")
	check.equal(ann.keys.coins, 3)


func test_a_brain_that_an_edit_took_away_comes_back_with_the_next() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "idler", initial_keys = {coins = 2}})
	play()
	world.assets = [asset_of(ASSET.replace("idler", "loafer"))]
	world.reload()
	check.error("an agent has lost its brain `idler`")
	check.error("Ann: ")
	world.assets = [asset_of(ASSET)]
	world.reload()
	play()
	expect_calls("+idle -idle:reloaded +idle")
	check.equal(ann.keys.coins, 2)


func test_scenes_among_the_assets_are_passed_over() -> void:
	var scene := WilyAsset.new()
	scene.bytes = "assets: [a.yaml]\nagents: {}".to_utf16_buffer()
	var library := WilyLibrary.from_assets([scene, null, asset_of(ASSET)])
	check.equal(Array(library.get_brains()), ["guard", "idler"])


func test_an_agent_that_is_moved_in_the_tree_keeps_its_keys() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "idler"})
	var body := ann.body
	ann.keys.coins = 5
	play()
	remove_child(body)
	play()
	expect_calls("+idle -idle:despawned")
	add_child(body)
	play()
	expect_calls("+idle")
	check.equal(ann.keys.coins, 5)


func test_misplaced_agents_say_why() -> void:
	begin(ASSET)
	spawn("Ann", {}, Node.new())
	check.error("Ann: its agent must be the child of a Node3D")
	spawn("Bob", {}).body.add_child(WilyAgent3D.new())
	check.error("Bob: it has two agents")
	var flat := Node2D.new()
	flat.add_child(WilyAgent2D.new())
	add_child(flat)
	check.error("its agent is 2D, and its world is not")


func test_a_number_out_of_range_is_refused_by_its_purpose() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "idler", group = 2})
	ann.group = -1
	check.error("-1 is out of range for a group")
	check.equal(ann.group, 2)
	world.group_keys(1 << 32)
	check.error("4294967296 is out of range for a group")
	check.that(not world.claim(ann.body, "", 7, -2))
	check.error("-2 is out of range for a group")
	world.set_budget(10, -1)
	check.error("-1 is out of range for a budget")
	check.that(world.debugger.listen(70000, false).is_empty() and not world.debugger.record("never.wlog", -5))
	check.error("70000 is out of range for a port")
	check.error("-5 is out of range for megabytes")


func test_each_level_has_its_own_world() -> void:
	begin(ASSET)
	var inner: Node = get_script().new()
	add_child(inner)
	inner.begin(ASSET)
	check.equal([inner.spawn("Ann", {}).home, spawn("Bob", {}).home], [inner.world, world])


func test_time_stands_still_in_a_pause_and_follows_the_time_scale() -> void:
	begin(ASSET, false, WilyWorld.UpdateMode.PHYSICS)
	var ann := spawn("Ann", {brain = "guard"})
	await frames(30)
	for switch: Array in [[get_tree(), "paused", true], [ann, "active", false], [ann.body, "process_mode", 4]]:
		var before: Variant = switch[0].get(switch[1])
		switch[0].set(switch[1], switch[2])
		await frames(60)
		switch[0].set(switch[1], before)
	Engine.time_scale = 2
	await frames(12)
	expect_calls("")
	await frames(6)
	expect_calls("+flee")
	Engine.time_scale = 1


func test_an_agent_with_a_think_interval_waits_for_its_turn() -> void:
	begin(ASSET.replace("{ do: idle }", "{ priority: [{ while: coins > 0, do: flee }, { do: idle }] }"))
	var ann := spawn("Ann", {brain = "idler", think_interval = 1.0})
	var bob := spawn("Bob", {brain = "idler"})
	var starts: Array[WilyAgent] = []
	for agent: WilyAgent in [ann, bob]:
		agent.action_started.connect(func(run: WilyRun) -> void: starts.append(run.agent))
	for turn: int in 10:
		ann.keys.coins = turn % 2
		bob.keys.coins = turn % 2
		play(3)
	check.that(starts.count(ann) in range(2, 5) and starts.count(bob) == 10, str(starts))


func test_a_given_plan_is_followed() -> void:
	var actions := "actions: { idle: { gives: [safe] }, flee: { gives: [safe], cost: 5 } }"
	var domain := "goap: { hider: { goals: { hide: { want: [safe] } }, %s } }" % actions
	begin(ASSET.replace("coins: int", "safe: bool") + domain)
	spawn("Ann", {brain = "hider"})
	spawn("Bob", {brain = "hider"}).give_plan("hider", "hide", ["flee"])
	play()
	calls.sort()
	expect_calls("+flee +idle")


func test_the_seed_decides_the_draws() -> void:
	var draws := [1, 2, 1].map(_draw_with_seed)
	check.that(draws[0] == draws[2] and draws[0] != draws[1], str(draws))


func _draw_with_seed(number: int) -> String:
	world = WilyWorld.new()
	world.assets = [asset_of(ASSET.replace("{ do: idle }", "{ random: [{ do: flee }, { do: idle }] }"))]
	world.random_seed = number
	add_child(world)
	calls.clear()
	for place: int in 20:
		spawn("Ann", {brain = "idler"})
	play()
	var drawn := " ".join(calls)
	for child: Node in get_children():
		child.free()
	return drawn


func test_a_save_goes_on_in_a_new_level_whose_nodes_come_in_another_order() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "guard"})
	ann.keys.foe = spawn("Bob", {brain = "guard"}).body
	spawn("Dead", {brain = "idler"})
	$Bob.get_child(0).brain = "idler"
	play(41)
	var saved := var_to_bytes(world.save_state())
	for child: Node in get_children():
		child.free()

	begin(ASSET)
	var bob := spawn("Bob", {brain = "guard"})
	var cat := spawn("Cat", {brain = "guard", initial_keys = {coins = 1}})
	ann = spawn("Ann", {brain = "idler"})
	play()
	calls.clear()
	check.that(world.restore_state(bytes_to_var(saved)))
	expect_calls("-idle:reloaded +flee +idle")
	check.equal([ann.keys.foe, ann.brain, bob.brain, cat.keys.coins], [bob.body, "guard", "idler", 1])
	check.equal(world.runtime.get_stats().agents, 3)
	play(19)
	expect_calls("+flee")
	play()
	expect_calls("-flee:timeout")


func test_a_damaged_save_is_refused_and_changes_nothing() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "idler"})
	play()
	var saved := world.save_state()
	saved.world[-1] ^= 1
	check.that(not world.restore_state(saved) and not world.restore_state({}))
	check.error("checksum")
	check.error("not what `save_state` returns")
	expect_calls("+idle")
