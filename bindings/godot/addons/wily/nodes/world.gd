@tool
class_name WilyWorld
extends Node
## Runs the agents that are under its parent. Put one in a level, or make it an autoload.
##
## It stands still while the tree is paused, and follows [member Engine.time_scale].

## Edited assets have been taken up.
signal reloaded

enum UpdateMode { PHYSICS, IDLE, MANUAL }

const Debugging := preload("../debugging/debugging.gd")
const Dispatcher := preload("../running/dispatcher.gd")
const KeyProperties := preload("key_properties.gd")
const GROUP := &"wily_worlds"

## They are loaded as one library.
@export var assets: Array[WilyAsset] = []:
	set(value):
		assets = value
		refresh_in_editor()
## Whether positions are [Vector2]s, and the agents [WilyAgent2D]s.
@export var is_2d := false:
	set(value):
		is_2d = value
		refresh_in_editor()
## Lengths in an asset are metres. Set it before the world enters the tree.
@export_range(1, 1000, 1, "or_greater") var pixels_per_metre := 64.0
## Decides every random draw.
@export var random_seed := 0
## When it steps. With [code]MANUAL[/code], call [method step].
@export var update_mode := UpdateMode.PHYSICS:
	set(value):
		update_mode = value
		_schedule()

@export_group("Debugging")
## Shows and hides the overlay, in a debug build.
@export var overlay_key := KEY_F3
## Whether to record a log from the start, in [code]user://wily[/code].
@export var records := false
## Whether the viewer's map shows the outlines of static bodies, tiles and navigation regions. They are traced only
## while the channel or a recording is on.
@export var maps_level := true

## What the inspector has under Keys.
@export_storage var initial_keys: Dictionary = {}

## The keys of [code]world[/code] scope.
var keys: WilyKeys:
	get:
		if keys == null:
			keys = KeyProperties.make_keys(self, initial_keys)
		return keys
## The recorder and the channel. Null until the assets have loaded.
var debugger: WilyDebugger
## The native half, for the addon's own use. Null until the assets have loaded.
var runtime: WilyRuntime
## Carries out what the agents decide, for the addon's own use.
var dispatcher := Dispatcher.new()
## How long the last step took, with the actions that it ran.
var step_usec := 0

var _group_keys: Dictionary[int, WilyKeys] = {}
var _budget: Array[int] = [0, 0, 0, 0]
var _debugging: Debugging
var _library_in_editor: WilyLibrary


## The world for a node: the one whose parent is its nearest ancestor, or else the only one.
static func find(node: Node) -> WilyWorld:
	var worlds := node.get_tree().get_nodes_in_group(GROUP)
	var ancestor := node
	while ancestor:
		for world: WilyWorld in worlds:
			if world.get_parent() == ancestor and _are_in_one_game(world, node):
				return world
		ancestor = ancestor.get_parent()
	return worlds[0] if worlds.size() == 1 else null


static func _are_in_one_game(world: Node, node: Node) -> bool:
	return not Engine.is_editor_hint() or world.get_viewport() == node.get_viewport()


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(GROUP)
			if not Engine.is_editor_hint() and _debugging == null:
				_debugging = Debugging.new(self)
				add_child(_debugging, false, INTERNAL_MODE_BACK)
				reload()
			_schedule()
		NOTIFICATION_INTERNAL_PHYSICS_PROCESS:
			step(get_physics_process_delta_time())
		NOTIFICATION_INTERNAL_PROCESS:
			step(get_process_delta_time())
		NOTIFICATION_PREDELETE:
			dispatcher.close()


## Lets that many seconds pass, and carries out what the agents decide.
func step(seconds: float) -> void:
	if runtime:
		var began := Time.get_ticks_usec()
		dispatcher.step(seconds)
		step_usec = Time.get_ticks_usec() - began


## Loads [member assets] again, under the running agents. With a mistake in them, the old ones run on.
func reload() -> bool:
	var library := WilyLibrary.from_assets(assets)
	report(library)
	if runtime == null:
		return library.errors.is_empty() and _begin(library)
	if not runtime.reload(library):
		return false
	dispatcher.sync_agents()
	reloaded.emit()
	return true


## The keys of [code]group[/code] scope, for one group. Zero is the world.
func group_keys(group: int) -> WilyKeys:
	if not _group_keys.has(group):
		_group_keys[group] = WilyKeys.new()
		if runtime:
			runtime.attach(_group_keys[group], group)
	return _group_keys[group]


## The noise fades from [param loudness] to nothing at that many [param metres]. It is made where its source is, or else
## [param at] a position.
func make_noise(source: Node, metres: float, loudness := 1.0, at: Variant = null) -> void:
	if _admits(source, "source"):
		runtime.make_noise(source, at, loudness, metres)


func report_damage(source: Node, victim: Node, amount: float) -> void:
	if _is_given(victim, "victim") and _admits(source, "source"):
		runtime.report_damage(source, victim, amount)


## Takes a place if one is free, until it is released or the holder leaves the tree. The target is a node, a number or a
## position, and with an empty slot it is claimed itself.
func claim(holder: Node, slot: String, target: Variant = null, group := 0) -> bool:
	return _admits(holder, "holder") and runtime.claim(holder, slot, target, group, false)


## As [method claim], but makes room by evicting the latest holder.
func seize(holder: Node, slot: String, target: Variant = null, group := 0) -> bool:
	return _admits(holder, "holder") and runtime.claim(holder, slot, target, group, true)


func release(holder: Node, slot: String, target: Variant = null, group := 0) -> bool:
	return _is_loaded() and _is_given(holder, "holder") and runtime.release(holder, slot, target, group)


func get_holders(slot: String, target: Variant = null, group := 0) -> Array:
	return runtime.get_holders(slot, target, group) if _is_loaded() else []


## The positions, such as the players', from which a profile's [code]far[/code] bands are measured.
func set_focus(positions: Array) -> void:
	if _is_loaded():
		runtime.set_focus(positions)


## Adds an offset to every position that Wily holds or a running action was given, once the level has been moved by it.
func shift_origin(offset: Variant) -> void:
	if _is_loaded():
		dispatcher.renew_arguments(runtime.shift_origin(offset))


## Gives the viewer's map lines of your own, in place of those that the part had: both ends of each, as global
## positions. Parts that begin with [code]@[/code] are the addon's. Returns whether they were taken.
func set_level_lines(part: String, ends: Array) -> bool:
	return _is_loaded() and runtime.set_level_lines(part, ends)


## Traces a node and all under it again for the viewer's map, after they have been moved or changed.
func retrace(node: Node) -> void:
	if _is_given(node, "node") and _debugging and _debugging.level_map:
		_debugging.level_map.note_all(node)


## Caps the work of one step. Zero leaves a cap at its default.
func set_budget(agents := 0, search_work := 0, key_queries := 0, sight_queries := 0) -> void:
	_budget = [agents, search_work, key_queries, sight_queries]
	if runtime:
		runtime.set_budget.callv(_budget)


## All that the agents know and are doing, for [method FileAccess.store_var]. It knows nodes by their paths.
func save_state() -> Dictionary:
	return runtime.save(get_parent()) if _has_paths() else {}


## Goes back to a saved state: the running actions are stopped, and the saved ones begun. Put the nodes in place first.
func restore_state(saved: Dictionary) -> bool:
	var requests: Variant = runtime.restore(saved, get_parent()) if _has_paths() else null
	if requests != null:
		for path: String in saved.nodes:
			if get_parent().has_node(path):
				_watch(get_parent().get_node(path))
		dispatcher.resume(requests)
	return requests != null


## The assets as they are now, in the editor.
func get_library() -> WilyLibrary:
	if _library_in_editor == null:
		_library_in_editor = WilyLibrary.from_assets(assets)
	return _library_in_editor


## Checks the assets again, in the editor.
func refresh_in_editor() -> void:
	_library_in_editor = null
	update_configuration_warnings()
	notify_property_list_changed()


## Puts each error and warning in Godot's output, with its file and line.
static func report(library: WilyLibrary) -> void:
	for error: String in library.errors:
		push_error(error)
	for warning: String in library.get_warnings():
		push_warning(warning)


func get_units_per_metre() -> float:
	return pixels_per_metre if is_2d else 1.0


func _begin(library: WilyLibrary) -> bool:
	runtime = WilyRuntime.create(get_parent().name, library, is_2d, get_units_per_metre(), random_seed)
	if runtime == null:
		return false
	debugger = WilyDebugger.of(runtime)
	dispatcher.runtime = runtime
	runtime.set_budget.callv(_budget)
	runtime.attach(keys, 0)
	for group: int in _group_keys:
		runtime.attach(_group_keys[group], group)
	_debugging.begin()
	dispatcher.sync_agents()
	return true


func _schedule() -> void:
	if not Engine.is_editor_hint():
		set_physics_process_internal(update_mode == UpdateMode.PHYSICS)
		set_process_internal(update_mode == UpdateMode.IDLE)


func _is_loaded() -> bool:
	if runtime == null:
		push_error("%s has no world yet: that needs a place in the tree, and assets that load" % name)
	return runtime != null


func _has_paths() -> bool:
	if not is_inside_tree():
		push_error("%s knows nodes by their paths, and so needs a place in the tree to save or restore" % name)
	return is_inside_tree() and _is_loaded()


func _is_given(node: Node, role: String) -> bool:
	if node == null:
		push_error("%s: the %s is null" % [name, role])
	return node != null


func _admits(node: Node, role: String) -> bool:
	if not (_is_loaded() and _is_given(node, role)):
		return false
	_watch(node)
	return true


## A node with no agent is in the world until it leaves the tree.
func _watch(node: Node) -> void:
	var dismiss := _dismiss.bind(node)
	if dispatcher.agent_of(node) == null and not node.tree_exiting.is_connected(dismiss):
		node.tree_exiting.connect(dismiss, CONNECT_ONE_SHOT)


func _dismiss(node: Node) -> void:
	runtime.admit(node).withdraw()


func _get_configuration_warnings() -> PackedStringArray:
	if assets.is_empty():
		return ["Add the YAML files of its brains to Assets."]
	return get_library().errors + get_library().get_warnings()


func _validate_property(property: Dictionary) -> void:
	if property.name == "pixels_per_metre" and not is_2d:
		property.usage = PROPERTY_USAGE_NO_EDITOR


func _get_property_list() -> Array[Dictionary]:
	return KeyProperties.list(_settable_keys(), initial_keys)


func _get(property: StringName) -> Variant:
	return KeyProperties.read(property, _settable_keys, initial_keys)


func _set(property: StringName, value: Variant) -> bool:
	return KeyProperties.write(self, property, value)


func _settable_keys() -> Array[Dictionary]:
	return get_library().get_settable_keys(true, is_2d) if Engine.is_editor_hint() else KeyProperties.NONE
