@tool
extends Logger
## What the tests share. Every error that Godot logs fails the run, unless a test has expected it.

var failures := 0
var _errors := PackedStringArray()


func _init() -> void:
	OS.add_logger(self)


func _log_error(
	_function: String, _file: String, _line: int, code: String, why: String, _notify: bool, _kind: int, _traces: Array
) -> void:
	_errors.append(code + why)


func that(holds: bool, what := "") -> void:
	if not holds:
		failures += 1
		printerr("FAILED: ", what)
		print_stack()


func equal(found: Variant, wanted: Variant) -> void:
	that(typeof(found) == typeof(wanted) and found == wanted, "%s is not %s" % [found, wanted])


## The oldest error or warning that has not been taken must contain the text.
func error(text: String) -> void:
	that(not _errors.is_empty() and text in _errors[0], "no error has `%s` among %s" % [text, _errors])
	_errors = _errors.slice(1)


func no_errors() -> void:
	that(_errors.is_empty(), "unexpected: %s" % _errors)
	_errors.clear()


## Waits for it, for that many frames at most.
func soon(what: String, holds: Callable, frames := 3600) -> void:
	while frames > 0 and not holds.call():
		frames -= 1
		await (Engine.get_main_loop() as SceneTree).process_frame
	that(frames > 0, "it never came to this: " + what)
	print("  ", what)


func press(key: Key) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.physical_keycode = key
		event.pressed = is_down
		Input.parse_input_event(event)
		Input.flush_buffered_events()


## Only where the environment names a folder for them, since that needs a display.
func screenshot(file: String) -> void:
	if OS.has_environment("WILY_SCREENSHOTS"):
		await RenderingServer.frame_post_draw
		var image := (Engine.get_main_loop() as SceneTree).root.get_texture().get_image()
		image.save_png(OS.get_environment("WILY_SCREENSHOTS").path_join(file))


## CI looks for the last line, since a script that breaks off does not change the exit status.
func finish() -> void:
	no_errors()
	OS.remove_logger(self)
	print("PASSED" if failures == 0 else "FAILED")
	(Engine.get_main_loop() as SceneTree).quit(mini(failures, 1))
