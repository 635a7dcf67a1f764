@tool
@abstract class_name WilyAgent
extends Node
## Gives its parent a brain. With only a team, it makes its parent something that agents can sense.
##
## The action [code]walk[/code] is performed by a [WilyAction] among its children, or else by a method
## [code]do_walk(run: WilyRun)[/code]. The asked key [code]has_path[/code] is answered by [code]ask_has_path()[/code].
## Methods are looked for on the agent, its parent, its world and that world's parent.
##
## While it is out of the tree it keeps its keys, and is not sensed. Its brain then starts afresh.

signal action_started(run: WilyRun)
## However it has ended. See [member WilyRun.stop_reason].
signal action_ended(run: WilyRun)

const Catalogue := preload("catalogue.gd")
const KeyProperties := preload("key_properties.gd")
## The method of [WilyLibrary] that lists the names which each property takes.
const _NAME_LISTS := {brain = &"get_brains", senses = &"get_senses", team = &"get_teams"}

## A change starts it afresh on the new brain, and it keeps its keys.
@export var brain := "":
	set(value):
		brain = value if _accepts(value, senses, team, group) else brain
		notify_property_list_changed()
@export var senses := "":
	set(value):
		senses = value if _accepts(brain, value, team, group) else senses
@export var team := "":
	set(value):
		team = value if _accepts(brain, senses, value, group) else team
## Agents of one number share the keys, cooldowns and slots of [code]group[/code] scope. Zero is no group.
@export_range(0, 1000, 1, "or_greater") var group := 0:
	set(value):
		group = value if _accepts(brain, senses, team, value) else group
## While it is not active it does not think, and its timers stand still. Its actions go on.
@export var active := true:
	set(value):
		active = value
		_apply_settings()
## It thinks at most once in this time.
@export_range(0, 5, 0.01, "or_greater", "suffix:s") var think_interval := 0.0:
	set(value):
		think_interval = value
		_apply_settings()
## False hides it from sight, and from no other sense.
@export var visible_to_sight := true:
	set(value):
		visible_to_sight = value
		_apply_settings()
## Leave it empty for the nearest. See [method WilyWorld.find].
@export var world: WilyWorld
## What the inspector has under Keys.
@export_storage var initial_keys: Dictionary = {}

## Its own keys, and those of its group and the world. They may be written before it enters the tree.
var keys: WilyKeys:
	get:
		if keys == null:
			keys = KeyProperties.make_keys(self, initial_keys)
		return keys
## The node that it moves: its parent.
var body: Node
## The world that it is in, or was last in.
var home: WilyWorld

var _member: WilyMember
var _tracker: Node
var _runs: Array[WilyRun] = []
var _body_id := 0
var _has_joined := false
var _has_ever_joined := false
var _is_present := false
var _is_reading_save := false

## Whether nothing blocks its view from one position to another. A method [code]can_see[/code] with the same parameters
## takes its place.
@abstract func has_clear_line(from: Variant, to: Variant, target: Node) -> bool

@abstract func is_2d() -> bool


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_POST_ENTER_TREE:
			_arrive()
		NOTIFICATION_EXIT_TREE:
			_withdraw()
		NOTIFICATION_ENABLED, NOTIFICATION_DISABLED, NOTIFICATION_PAUSED, NOTIFICATION_UNPAUSED:
			_apply_settings()
		NOTIFICATION_PREDELETE:
			_leave()


## Stops its actions, and starts its brain afresh. It keeps its keys.
func restart() -> void:
	if _has_joined:
		_member.cast(brain, senses, team, group, true)


## Sets its brain aside and runs another, as for a cut-scene, until [method end_override].
func override_brain(other_brain: String) -> void:
	if _is_in_world():
		_member.override_brain(other_brain)


func end_override() -> void:
	if _is_in_world():
		_member.end_override()


## A disabled action is stopped, and is neither chosen nor planned with.
func set_action_enabled(action: String, is_enabled: bool) -> void:
	if _is_in_world():
		_member.set_action_enabled(action, is_enabled)


## Hands it the names of some of a GOAP domain's actions, for one of that domain's goals.
func give_plan(domain: String, goal: String, steps: PackedStringArray) -> void:
	if _is_in_world():
		_member.give_plan(domain, goal, steps)


## Makes it forget a target, and says whether it knew of it.
func forget(target: Node) -> bool:
	return _is_in_world() and target != null and _member.forget(target)


## What it senses or remembers. Each has an [code]entity[/code], [code]sense[/code], [code]position[/code],
## [code]age[/code], [code]strength[/code], [code]is_sensed[/code] and [code]is_visible[/code].
func get_perceived() -> Array[Dictionary]:
	return _member.get_perceived() if _is_in_world() else KeyProperties.NONE


func get_running_actions() -> Array[WilyRun]:
	return _runs.duplicate()


## Copies an object's property to a key before each step. With no object, it stops doing so.
func bind_key(key: StringName, object: Object, property := NodePath()) -> void:
	if not _is_in_world():
		return
	var first := String(property).trim_prefix(":").get_slice(":", 0)
	if object and first not in object:
		push_error("%s: `%s` cannot be bound, since there is no property `%s`" % [body.name, key, first])
	else:
		home.dispatcher.bind_key(keys, key, object, property)


## Reads its body's pose now. A move is otherwise noticed by the next frame.
func update_pose() -> void:
	if _has_joined and _is_present:
		_member.place(body)


## The method of that name that serves this agent, or an empty Callable.
func find_method(method: StringName) -> Callable:
	for object: Object in [self, body, home, home.get_parent()]:
		if object and object.has_method(method):
			return Callable(object, method)
	return Callable()


func is_present() -> bool:
	return _has_joined and _is_present


## For the addon's own use.
func add_run(run: WilyRun) -> void:
	_runs.append(run)
	action_started.emit(run)


## For the addon's own use.
func remove_run(run: WilyRun) -> void:
	_runs.erase(run)
	action_ended.emit(run)


## Catches up with its world, which has loaded assets or restored a save. For the addon's own use.
func sync(from_save := false) -> void:
	if home.runtime == null:
		return
	if _member == null:
		_member = home.runtime.admit(body)
	if from_save and _is_present:
		_read_save()
	var is_new_again := _has_ever_joined and not _member.has_brain()
	if not _member.cast(brain, senses, team, group, false):
		return
	_has_joined = true
	_has_ever_joined = true
	_member.attach(keys)
	if is_new_again and _member.has_brain():
		KeyProperties.apply(self, initial_keys, keys)
	_apply_settings()
	update_pose()
	# The body takes no child while it is still entering the tree.
	_track.call_deferred()


func _arrive() -> void:
	var found := world if world else WilyWorld.find(self)
	if found != home or get_parent() != body:
		_leave()
	var mistake := _find_mistake(found) if found else "it needs a WilyWorld in its level"
	var other := found.dispatcher.agent_of(get_parent()) if mistake.is_empty() else null
	if other and other != self:
		if other.get_parent() == get_parent():
			mistake = "it has two agents"
		else:
			other._leave()
	if not mistake.is_empty():
		push_error("%s: %s" % [get_parent().name, mistake])
		return
	home = found
	body = get_parent()
	_body_id = body.get_instance_id()
	_is_present = true
	home.dispatcher.agents[_body_id] = self
	sync()


func _withdraw() -> void:
	_is_present = false
	# Now, since it may be gone by the next step.
	while not _runs.is_empty():
		_runs[0].end(&"despawned")
	if _has_joined:
		restart()
		_apply_settings()
		_member.withdraw()


func _leave() -> void:
	if is_instance_valid(home):
		home.dispatcher.agents.erase(_body_id)
	if is_instance_valid(_tracker):
		_tracker.queue_free()
	if _member:
		_member.leave()
	home = null
	_member = null
	_tracker = null
	_has_joined = false


func _track() -> void:
	if is_present() and _tracker == null:
		_tracker = _member.make_tracker()
		body.add_child(_tracker, false, INTERNAL_MODE_BACK)


func _read_save() -> void:
	var saved := _member.get_saved()
	# One that was paused for another reason cannot tell whether it was active.
	if not _may_think():
		saved.erase("active")
	_is_reading_save = true
	for property: String in saved:
		set(property, saved[property])
	_is_reading_save = false


## A role with a name that the assets lack is refused, with an error.
func _accepts(new_brain: String, new_senses: String, new_team: String, new_group: int) -> bool:
	if Engine.is_editor_hint():
		update_configuration_warnings.call_deferred()
	elif _member and not _is_reading_save:
		if _has_joined and not _member.cast(new_brain, new_senses, new_team, new_group, new_brain != brain):
			return false
		if _has_joined:
			_apply_settings()
		else:
			sync.call_deferred()
	return true


func _apply_settings() -> void:
	if _has_joined and not _is_reading_save:
		_member.set_pace(not (active and _may_think()), think_interval)
		_member.set_visible(visible_to_sight)


## A pause that stops its whole world leaves no mark on it, so a save from a menu is the same as any other.
func _may_think() -> bool:
	if not _is_present or not is_instance_valid(home):
		return false
	return can_process() or not (home.is_inside_tree() and home.can_process())


func _is_in_world() -> bool:
	if _has_joined and is_instance_valid(home):
		return true
	push_error("%s is in no world: that needs a place in the tree, and assets that load" % name)
	return false


func _find_mistake(in_world: WilyWorld) -> String:
	var wanted := "Node2D" if is_2d() else "Node3D"
	if not get_parent().is_class(wanted):
		return "its agent must be the child of a %s" % wanted
	if in_world and in_world.is_2d != is_2d():
		return "its agent is %s, and its world is not; see the world's Is 2D" % wanted.right(2)
	return ""


## The world that the editor can tell it will be in, or null.
func find_world_in_editor() -> WilyWorld:
	return world if world or not is_inside_tree() else WilyWorld.find(self)


func _get_configuration_warnings() -> PackedStringArray:
	var found := find_world_in_editor()
	var warnings := PackedStringArray()
	var mistake := _find_mistake(found)
	if not mistake.is_empty():
		warnings.append(mistake)
	if found and found.get_library().errors.is_empty():
		for property: String in _NAME_LISTS:
			if get(property) and get(property) not in found.get_library().call(_NAME_LISTS[property]):
				warnings.append("The world's assets have no %s `%s`." % [property, get(property)])
	return warnings


func _validate_property(property: Dictionary) -> void:
	if Engine.is_editor_hint() and _NAME_LISTS.has(property.name):
		Catalogue.offer(property, find_world_in_editor(), _NAME_LISTS[property.name])


func _get_property_list() -> Array[Dictionary]:
	return KeyProperties.list(_settable_keys(), initial_keys)


func _get(property: StringName) -> Variant:
	return KeyProperties.read(property, _settable_keys, initial_keys)


func _set(property: StringName, value: Variant) -> bool:
	return KeyProperties.write(self, property, value)


func _settable_keys() -> Array[Dictionary]:
	if Engine.is_editor_hint():
		for library: WilyLibrary in Catalogue.libraries_for(find_world_in_editor()):
			if brain in library.get_brains():
				return library.get_settable_keys(false, is_2d())
	return KeyProperties.NONE
