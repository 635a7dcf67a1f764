extends Node
## Plays the yard, as an autoload: a walk into view, a fight, and a flight. Unless exported, it also edits an asset.

const Check := preload("res://support/check.gd")

var check := Check.new()
var _succeeded: Dictionary[StringName, int] = {}
var _guards: Array[WilyAgent] = []


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_added)


func _on_node_added(node: Node) -> void:
	if node is WilyAgent and node.brain:
		_guards.append(node)
		node.action_ended.connect(_on_action_ended)


func _on_action_ended(run: WilyRun) -> void:
	_succeeded[run.action] = _succeeded.get(run.action, 0) + int(run.succeeded)


func _ready() -> void:
	await get_tree().process_frame
	var world: WilyWorld = get_tree().current_scene.get_node("Wily")
	var player: Node3D = get_tree().current_scene.get_node("Player")
	check.that(world.debugger.record(OS.get_environment("WILY_LOG"), 64))
	get_tree().physics_frame.connect(func() -> void: player.health = maxi(player.health, 76))
	await check.soon("they patrol", func() -> bool: return _succeeded.get(&"walk", 0) >= 12)
	check.equal(_count("alert", "patrol"), 6)
	var ends := world.runtime.get_level_lines()
	check.that(Vector3(1.5, 2, 18.2) in ends, "the map lacks a barricade")
	check.that(ends.size() > 2 * 4 * 13, "the map has only the ground and the barricades, and no paths")
	check.that(_guards[0].body.position.distance_to(_guards[0].keys.post_a) > 5, "he has not left his first post")

	player.position = Vector3(0, 0, 9)
	check.press(KEY_SPACE)
	await check.soon("one comes to look at a stone", func() -> bool: return _count("alert", "suspicious") > 0)
	player.position = Vector3(0, 0, 1)
	await check.soon("he sees the player", func() -> bool: return _count("enemy", player) > 0)
	await check.soon("all are alerted", func() -> bool: return _count("alert", "combat") == 6)
	await check.soon("they take cover", func() -> bool: return _count("in_cover", true) >= 4)
	for guard: WilyAgent in _guards.filter(func(guard: WilyAgent) -> bool: return guard.keys.in_cover):
		check.that(get_tree().current_scene.ask_hidden(guard.body.position, player.position), "he is in plain view")
	await check.soon("they hit the player", func() -> bool: return player.health < 100)
	await _photograph(world)
	check.press(KEY_G)
	await check.soon("a grenade stuns one", func() -> bool: return _succeeded.get(&"stagger", 0) > 0)

	check.press(KEY_H)
	player.position = Vector3(0, 0, 40)
	await check.soon("they lose him", func() -> bool: return _count("alert", "search") == 6)
	await check.soon("they give up", func() -> bool: return _count("alert", "patrol") == 6)
	if OS.has_feature("editor"):
		await _edit(world)
	world.debugger.stop_recording()
	check.finish()


func _photograph(world: WilyWorld) -> void:
	if OS.is_debug_build():
		for key: Key in [world.overlay_key, KEY_TAB, KEY_2]:
			check.press(key)
		await get_tree().process_frame
		await check.screenshot("godot-game.png")
		check.press(world.overlay_key)


func _edit(world: WilyWorld) -> void:
	var path := "res://squad/soldier.yaml"
	var text := FileAccess.get_file_as_string(path)
	var looks: int = _succeeded.get(&"look_around", 0)
	FileAccess.open(path, FileAccess.WRITE).store_string(text.replace("- wait: [1, 3]", "- do: look_round"))
	await get_tree().create_timer(1).timeout
	check.error("soldier.yaml:76:17: error: unknown action `look_round`; did you mean `look_around`?")
	check.error("soldier.yaml:78:17")
	FileAccess.open(path, FileAccess.WRITE).store_string(text.replace("- wait: [1, 3]", "- do: look_around"))
	await world.reloaded
	await check.soon("the edit is taken up", func() -> bool: return _succeeded[&"look_around"] >= looks + 6)
	check.equal(_count("alert", "patrol"), 6)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _count(key: StringName, value: Variant) -> int:
	return _guards.filter(func(guard: WilyAgent) -> bool: return guard.keys.read(key) == value).size()
