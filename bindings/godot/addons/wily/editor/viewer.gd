@tool
extends Node
## Opens a log in the browser, with `wily view`. The program runs until the next is opened or the editor closes.

## The viewer is being served at that address.
signal served(address: String)

const SETTING := "wily/program"

var _process_id := -1
var _output: FileAccess
var _errors: FileAccess


static func add_setting() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(SETTING):
		settings.set_setting(SETTING, "wily")
	settings.set_initial_value(SETTING, "wily", false)
	settings.add_property_info({name = SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_GLOBAL_FILE})


func open(log_path: String) -> void:
	_close()
	var program: String = EditorInterface.get_editor_settings().get_setting(SETTING)
	var started := OS.execute_with_pipe(program, ["view", log_path], false)
	if started.is_empty():
		_fail("")
		return
	_process_id = started.pid
	_output = started.stdio
	_errors = started.stderr


func _process(_delta: float) -> void:
	if _output == null:
		return
	if _output.get_length() > 0:
		served.emit(_output.get_line())
		_output = null
	elif not OS.is_process_running(_process_id):
		_process_id = -1
		_output = null
		_fail(_errors.get_buffer(_errors.get_length()).get_string_from_utf8())


func _exit_tree() -> void:
	_close()


func _close() -> void:
	if _process_id >= 0 and OS.is_process_running(_process_id):
		OS.kill(_process_id)
	_process_id = -1


func _fail(cause: String) -> void:
	push_error("`wily view` did not start. Editor Settings > Wily > Program says where it is. " + cause)
