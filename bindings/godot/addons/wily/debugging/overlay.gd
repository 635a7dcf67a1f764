extends Control
## Draws the overlay. The world's key shows it; then the digits toggle its categories, and Tab selects the next agent.

const FONT_SIZE := 13
const LINE_HEIGHT := 16.0
const MARGIN := Vector2(10, 20)
const BACKDROP := Color(0, 0, 0, 0.6)

var _world: WilyWorld


func _init(world: WilyWorld) -> void:
	_world = world
	visible = false
	mouse_filter = MOUSE_FILTER_IGNORE


func _input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key == null or not key.pressed or key.echo:
		return
	if key.keycode == _world.overlay_key:
		# Left unhandled, so that every world's overlay hears it.
		visible = not visible
	elif visible and key.keycode == KEY_TAB:
		_world.debugger.select_next()
		get_viewport().set_input_as_handled()
	elif visible and key.physical_keycode >= KEY_1 and key.physical_keycode <= KEY_7:
		_world.debugger.toggle(key.physical_keycode - KEY_0)
		get_viewport().set_input_as_handled()


func _process(_delta: float) -> void:
	if visible:
		queue_redraw()


func _draw() -> void:
	var camera := get_viewport().get_camera_3d()
	if not _world.is_2d and camera == null:
		return
	var lists := _world.debugger.draw(_find_viewpoint(camera))
	for line: Dictionary in lists.lines:
		var ends := _project(camera, line.from, line.to)
		if not ends.is_empty():
			draw_line(ends[0], ends[1], line.color, 1.5, true)
	var taken: Array[Rect2] = []
	for row: int in lists.screen.size():
		_write(MARGIN + Vector2(0, LINE_HEIGHT * row), lists.screen[row], taken)
	for label: Dictionary in lists.labels:
		var ends := _project(camera, label.position, label.position)
		if not ends.is_empty():
			_write(ends[0] + Vector2(0, LINE_HEIGHT * label.row), label, taken)


func _find_viewpoint(camera: Camera3D) -> Variant:
	if _world.is_2d:
		return get_viewport().canvas_transform.affine_inverse() * get_viewport_rect().get_center()
	return camera.global_position


## The ends on the screen of what is in front of the camera, or nothing.
func _project(camera: Camera3D, from: Variant, to: Variant) -> PackedVector2Array:
	if _world.is_2d:
		return get_viewport().canvas_transform * PackedVector2Array([from, to])
	var forward := -camera.global_basis.z.normalized()
	var near := Plane(forward, camera.global_position + forward * camera.near)
	var ends := PackedVector2Array()
	for end: Vector3 in [from, to]:
		var shown: Variant = end if near.is_point_over(end) else near.intersects_segment(from, to)
		if shown == null:
			return []
		ends.append(camera.unproject_position(shown))
	return ends


## Text that would cover other text is left out. The selected agent and the nearest come first, and so stay.
func _write(at: Vector2, line: Dictionary, taken: Array[Rect2]) -> void:
	var font := ThemeDB.fallback_font
	var width := font.get_string_size(line.text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE).x
	var box := Rect2(at - Vector2(2, FONT_SIZE - 1), Vector2(width + 4, LINE_HEIGHT))
	if taken.any(func(other: Rect2) -> bool: return other.intersects(box)):
		return
	taken.append(box.grow(-1))
	draw_rect(box, BACKDROP)
	draw_string(font, at, line.text, HORIZONTAL_ALIGNMENT_LEFT, -1, FONT_SIZE, line.color)
