@tool
extends VBoxContainer
## The debugger's Wily tab: the agents, the selected one's rows, and the findings.

const Viewer := preload("viewer.gd")
const POLL_SECONDS := 0.25

## Whether the game has a world to ask.
var has_worlds := false:
	set(value):
		has_worlds = value
		_is_awaiting_reply = false

var worlds := OptionButton.new()
var search := LineEdit.new()
var record := Button.new()
var open_viewer := Button.new()
var roster := ItemList.new()
var rows := Tree.new()
var findings := ItemList.new()
var viewer := Viewer.new()

var _session: EditorDebuggerSession
var _world := ""
var _agent := ""
var _log_path := ""
var _folded: Dictionary[String, bool] = {}
var _is_awaiting_reply := false


func _init(session: EditorDebuggerSession) -> void:
	name = "Wily"
	_session = session
	session.started.connect(_on_started)
	_build_toolbar()
	_build_panels()
	var timer := Timer.new()
	timer.wait_time = POLL_SECONDS
	timer.autostart = true
	timer.timeout.connect(_poll)
	add_child(timer)
	add_child(viewer)
	viewer.served.connect(OS.shell_open)


func show_state(state: Dictionary) -> void:
	_is_awaiting_reply = false
	_world = state.world
	if not worlds.get_popup().visible:
		worlds.clear()
		for path: String in state.worlds:
			worlds.add_item(path)
		worlds.select(state.worlds.find(_world))
	record.set_pressed_no_signal(state.is_recording)
	_log_path = state.log_path
	open_viewer.disabled = _log_path.is_empty()
	_fill(roster, state.roster, "id", _describe_agent)
	_fill(findings, state.findings, "agent", _describe_finding)
	_show_rows(state.snapshot.get("rows", []))


func _build_toolbar() -> void:
	var bar := HBoxContainer.new()
	add_child(bar)
	for control: Control in [worlds, search, record, open_viewer]:
		bar.add_child(control)
	worlds.item_selected.connect(_on_world_selected)
	search.placeholder_text = "Filter Agents"
	search.size_flags_horizontal = SIZE_EXPAND_FILL
	record.text = "Record"
	record.toggle_mode = true
	record.toggled.connect(func(is_on: bool) -> void: _send("record" if is_on else "stop_recording"))
	open_viewer.text = "Open in Viewer"
	open_viewer.tooltip_text = "Shows the last recording in the browser."
	open_viewer.disabled = true
	open_viewer.pressed.connect(_on_open_viewer)


func _build_panels() -> void:
	var above := HSplitContainer.new()
	above.add_child(_titled("Agents", roster))
	above.add_child(_expanded(_titled("Selected Agent", rows), 3))
	# A finding is a sentence, and needs the whole width.
	var split := VSplitContainer.new()
	split.add_child(_expanded(above, 5))
	split.add_child(_titled("Findings", findings))
	add_child(_expanded(split))
	for list: ItemList in [roster, findings]:
		list.item_selected.connect(func(index: int) -> void: _select(list.get_item_metadata(index)))
	findings.custom_minimum_size.y = 32 * EditorInterface.get_editor_scale()
	rows.columns = 2
	rows.hide_root = true
	rows.set_column_expand_ratio(1, 2)
	rows.item_collapsed.connect(func(item: TreeItem) -> void: _folded[item.get_text(0)] = item.collapsed)


func _titled(title: String, panel: Control) -> Control:
	var label := Label.new()
	label.text = title
	var column := VBoxContainer.new()
	column.add_child(label)
	column.add_child(_expanded(panel))
	return _expanded(column)


func _expanded(control: Control, share := 1.0) -> Control:
	control.size_flags_horizontal = SIZE_EXPAND_FILL
	control.size_flags_vertical = SIZE_EXPAND_FILL
	control.size_flags_stretch_ratio = share
	return control


## Keeps the items that are there, and so the place to which the list is scrolled.
func _fill(list: ItemList, page: Dictionary, id_field: String, describe: Callable) -> void:
	var items: Array = page.get("items", [])
	list.item_count = items.size()
	list.deselect_all()
	for index: int in items.size():
		list.set_item_text(index, describe.call(items[index]))
		list.set_item_metadata(index, items[index][id_field])
		if list == roster and items[index].id == _agent:
			list.select(index)
	if page.get("total", 0) > items.size():
		list.add_item("and %d more" % (page.total - items.size()), null, false)


func _describe_agent(agent: Dictionary) -> String:
	return "%s: %s" % [agent.name, agent.action if agent.get("action") else agent.status]


func _describe_finding(finding: Dictionary) -> String:
	return "%s, %s: %s" % [finding.name, finding.symptom, finding.summary]


func _show_rows(shown: Array) -> void:
	rows.clear()
	var root := rows.create_item()
	var sections: Dictionary[String, TreeItem] = {}
	var live := get_theme_color("success_color", "Editor")
	for row: Dictionary in shown:
		if not sections.has(row.section):
			sections[row.section] = root.create_child()
			sections[row.section].set_text(0, row.section.capitalize())
			sections[row.section].collapsed = _folded.get(row.section.capitalize(), false)
		var item := sections[row.section].create_child()
		item.set_text(0, "  ".repeat(row.get("depth", 0)) + row.name)
		item.set_text(1, row.value + (" (%s)" % row.detail if row.get("detail") else ""))
		if row.get("active"):
			item.set_custom_color(0, live)


func _select(agent: String) -> void:
	_agent = agent
	_send("select")


func _poll() -> void:
	if is_visible_in_tree() and not _is_awaiting_reply:
		_send("poll")


func _send(message: String) -> void:
	if has_worlds and _session.is_active():
		_is_awaiting_reply = true
		_session.send_message("wily:" + message, [{world = _world, agent = _agent, search = search.text}])


func _on_started() -> void:
	has_worlds = false
	_agent = ""


func _on_world_selected(index: int) -> void:
	_world = worlds.get_item_text(index)
	_select("")


func _on_open_viewer() -> void:
	viewer.open(_log_path)
