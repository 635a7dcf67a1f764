@tool
extends EditorDebuggerPlugin
## Gives each debugging session a Wily tab.

const Tab := preload("tab.gd")

var _tabs: Dictionary[int, Tab] = {}


func _setup_session(id: int) -> void:
	_tabs[id] = Tab.new(get_session(id))
	get_session(id).add_session_tab(_tabs[id])


func _has_capture(capture: String) -> bool:
	return capture == "wily"


func _capture(message: String, data: Array, id: int) -> bool:
	match message:
		"wily:present":
			_tabs[id].has_worlds = data[0]
		"wily:state":
			_tabs[id].show_state(data[0])
	return true
