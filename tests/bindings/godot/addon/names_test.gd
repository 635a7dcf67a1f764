extends "stage.gd"

const RowNames := preload("res://addons/wily/debugging/row_names.gd")
const ASSET := """
keys: { friend: entity, home: vec3, age: int, seats: { type: list, fields: { comfort: float } } }
actions: { idle: {} }
teams: { guards: { hostile: thieves }, thieves: {} }
senses: { eyes: { sight: { radius: 9, full_angle: 360, detect: hostile } } }
trees: { idler: { do: idle } }
"""

var _log := ProjectSettings.globalize_path("user://names.wlog")


func thing(thing_name: String) -> Node3D:
	var node := Node3D.new()
	node.name = thing_name
	add_child(node)
	return node


## Of the first few entities, in the order in which they were met.
func names() -> Array:
	return range(1, 20).map(world.runtime.get_entity_name).filter(func(it: String) -> bool: return it != "")


func test_a_log_names_each_entity_after_its_node() -> void:
	begin(ASSET)
	world.debugger.record(_log, 8)
	var ann := spawn("Ann", {brain = "idler", senses = "eyes", team = "guards"})
	spawn("Thief", {team = "thieves", position = Vector3(0, 0, -2)})
	var dog := thing("Dog")
	ann.keys.friend = dog
	ann.keys.seats = [{entity = thing("Stool"), comfort = 1}]
	world.claim(thing("Cat"), "", thing("Basket"))
	play(5)
	check.equal(names(), ["Ann", "Thief", "Dog", "Stool", "Cat", "Basket"])
	dog.name = "Hound"
	play()
	world.debugger.stop_recording()
	var before := wily(["why", _log, "--agent", "Ann", "--tick", "3"])
	check.that("Thief" in before and "Dog" in before and "Stool" in before, before)
	var after := wily(["why", _log, "--agent", "Ann", "--tick", "5"])
	check.that("Hound" in after and "Dog" not in after, after)
	check.that(wily(["replay", _log]).begins_with("identical"))


func test_nothing_is_named_until_somebody_looks() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "idler"}).keys.friend = thing("Dog")
	play()
	await frames(2)
	check.equal(names(), [])
	world.debugger.draw(Vector3.ZERO)
	check.equal(names(), ["Ann", "Dog"])


func test_a_name_lasts_as_long_as_its_node() -> void:
	begin(ASSET)
	world.debugger.start_diagnosis()
	var ann := spawn("Ann", {brain = "idler"})
	var thief := spawn("Thief", {team = "thieves"})
	var stool := thing("Stool")
	var bench := thing("Bench")
	ann.keys.seats = [{entity = stool, comfort = 1}, {entity = bench, comfort = 1}]
	play()
	var body := thief.body
	thief.free()
	stool.free()
	remove_child(bench)
	play()
	check.equal(names(), ["Ann", "Thief", "Bench"])
	bench.name = "Plank"
	play()
	check.equal(names(), ["Ann", "Thief", "Plank"])
	bench.free()
	body.free()
	play()
	check.equal(names(), ["Ann"])


func test_a_large_pool_outside_the_tree_leaks_no_name() -> void:
	begin(ASSET)
	world.debugger.start_diagnosis()
	var ann := spawn("Ann", {brain = "idler"})
	var pool: Array[Node] = []
	for index: int in 200:
		pool.append(Node.new())
		pool[index].name = "Bullet"
		ann.keys.friend = pool[index]
	play()
	check.equal(range(2, 202).map(world.runtime.get_entity_name).count("Bullet"), 200)
	for bullet: Node in pool.slice(100):
		bullet.free()
	play(4)
	check.equal(range(2, 202).map(world.runtime.get_entity_name).count("Bullet"), 100)
	for bullet: Node in pool.slice(0, 100):
		bullet.free()


func test_names_survive_a_reload_and_a_restore() -> void:
	begin(ASSET)
	world.debugger.start_diagnosis()
	var ann := spawn("Ann", {brain = "idler"})
	ann.keys.friend = thing("Dog")
	play()
	var saved := world.save_state()
	world.assets = [asset_of(ASSET.replace("age: int", "age: int, weight: int"))]
	check.that(world.reload())
	check.equal(names(), ["Ann", "Dog"])
	ann.keys.friend.free()
	thing("Dog")
	check.that(world.restore_state(saved))
	play()
	check.equal(names(), ["Ann", "Dog"])
	check.equal(world.runtime.get_entity_name(2), "")


func test_too_long_a_name_is_shortened() -> void:
	begin(ASSET)
	world.debugger.start_diagnosis()
	spawn("ä".repeat(300), {brain = "idler"}).keys.friend = thing("ö".repeat(300))
	play()
	check.equal(names(), ["ä".repeat(256), "ö".repeat(256)])
	expect_calls("+idle")


func test_the_tabs_rows_have_names_for_numbers() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "idler"})
	ann.keys.friend = thing("Dog")
	ann.keys.seats = [{entity = thing("Stool"), comfort = 1}]
	ann.keys.home = Vector3(1, 2, 3)
	ann.keys.age = 2
	play()
	var id: String = JSON.parse_string(world.debugger.ask('{"roster":{}}')).Ok.roster.items[0].id
	var rows: Array = JSON.parse_string(world.debugger.ask(JSON.stringify({snapshot = {agent = id}}))).Ok.snapshot.rows
	RowNames.apply(rows, world.runtime)
	var shown := rows.map(func(row: Dictionary) -> String: return row.name + "=" + row.value)
	for wanted: String in ["friend=Dog", "seats=[Stool]", "seats [Stool]=comfort = 1", "home=[1, 2, 3]", "age=2"]:
		check.that(wanted in shown, "%s is not among %s" % [wanted, shown])
	check.equal(str(rows).count("Dog"), 1)
