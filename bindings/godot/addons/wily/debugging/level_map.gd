extends RefCounted
## Gives a world the lines of its level, for the viewer's map. Each node that has an outline is one part.

const Outlines2D := preload("outlines_2d.gd")
const Outlines3D := preload("outlines_3d.gd")
const NAVIGATION_SIGNALS: Array[StringName] = [
	&"bake_finished", &"navigation_mesh_changed", &"navigation_polygon_changed"
]

var _world: WilyWorld
var _outlines: GDScript
## The instance ids of the nodes that have come, gone or changed since the last update.
var _stale: Dictionary[int, bool] = {}
## Each part's name, by its node's instance id. They are counted, so that each run's log is the same.
var _parts: Dictionary[int, String] = {}
var _parts_made := 0


func _init(world: WilyWorld) -> void:
	_world = world
	_outlines = Outlines2D if world.is_2d else Outlines3D
	world.get_tree().node_added.connect(_note)
	world.get_tree().node_removed.connect(_note)
	note_all(world.get_tree().root)


## Has that node and all under it traced in the next update.
func note_all(node: Node) -> void:
	_note(node)
	for child: Node in node.get_children(true):
		note_all(child)


## Tracing waits for this, since a node is often placed or filled only after it has entered the tree.
func update() -> void:
	if _stale.is_empty():
		return
	var ids := _stale.keys()
	_stale.clear()
	var present: Array[Node] = []
	# What has gone makes room first.
	for id: int in ids:
		var node := instance_from_id(id) as Node
		if node and node.is_inside_tree() and WilyWorld.find(node) == _world:
			present.append(node)
		elif _parts.has(id):
			_world.runtime.set_level_lines(_parts[id], [])
			_parts.erase(id)
	for node: Node in present:
		_trace(node)


func clear() -> void:
	for part: String in _parts.values():
		_world.runtime.set_level_lines(part, [])
	_parts.clear()


func _note(node: Node) -> void:
	if _outlines.can_trace(node):
		_stale[node.get_instance_id()] = true


func _trace(node: Node) -> void:
	var id := node.get_instance_id()
	if not _parts.has(id):
		_parts_made += 1
		_parts[id] = "@%d" % _parts_made
	for change: StringName in NAVIGATION_SIGNALS:
		if node.has_signal(change) and not node.is_connected(change, _note):
			node.connect(change, _note, CONNECT_APPEND_SOURCE_OBJECT)
	_world.runtime.set_level_lines(_parts[id], Array(_outlines.trace(node)))
