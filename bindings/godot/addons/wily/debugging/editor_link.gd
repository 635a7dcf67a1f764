extends Node
## The game's end of the editor's Wily tab. The tab names a world by its path, and is sent what to show.

const RowNames := preload("row_names.gd")
const CAPTURE := &"wily"
const MAX_ITEMS := 200

## The node that keeps each world's debugger going, by that world's path.
static var _worlds: Dictionary[String, Node] = {}

var _debugging: Node
var _path: String


func _init(debugging: Node) -> void:
	_debugging = debugging


func _enter_tree() -> void:
	if _worlds.is_empty():
		EngineDebugger.register_message_capture(CAPTURE, _hear)
		EngineDebugger.send_message("wily:present", [true])
	_path = _debugging.world.get_path()
	_worlds[_path] = _debugging


func _exit_tree() -> void:
	_worlds.erase(_path)
	if _worlds.is_empty():
		EngineDebugger.send_message("wily:present", [false])
		EngineDebugger.unregister_message_capture(CAPTURE)


static func _hear(message: String, data: Array) -> bool:
	var wish: Dictionary = data[0]
	var path: String = wish.world if _worlds.has(wish.world) else _worlds.keys()[0]
	var debugging := _worlds[path]
	var debugger: WilyDebugger = debugging.world.debugger
	match message:
		"select":
			debugger.select(wish.agent)
		"record":
			debugging.record()
		"stop_recording":
			debugger.stop_recording()
	var state := {
		worlds = _worlds.keys(),
		world = path,
		is_recording = debugger.is_recording(),
		log_path = debugging.log_path,
		roster = _ask(debugger, "roster", {search = wish.search, limit = MAX_ITEMS}),
		findings = _ask(debugger, "findings", {limit = MAX_ITEMS}),
		snapshot = _ask(debugger, "snapshot", {agent = wish.agent}) if wish.agent else {},
	}
	RowNames.apply(state.snapshot.get("rows", []), debugging.world.runtime)
	EngineDebugger.send_message("wily:state", [state])
	return true


## Empty if it is refused, as for an agent that is gone.
static func _ask(debugger: WilyDebugger, request: String, fields: Dictionary) -> Dictionary:
	var reply: Dictionary = JSON.parse_string(debugger.ask(JSON.stringify({request: fields})))
	return reply.get("Ok", {}).get(request, {})
