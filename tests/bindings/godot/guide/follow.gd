@tool
extends EditorPlugin
## Does in the editor what the guide says, from the page itself. Then it runs the game, and uses the Wily tab.

const Check := preload("res://support/check.gd")
const PATIENCE := 20000

var check: Check
var _root: Node


func _enter_tree() -> void:
	if not OS.has_environment("WILY_GUIDE"):
		return
	var files := EditorInterface.get_resource_filesystem()
	await files.filesystem_changed
	await get_tree().create_timer(1).timeout
	check = Check.new()
	var page := FileAccess.get_file_as_string(OS.get_environment("WILY_GUIDE"))
	await _save_files(page)
	await _build_scene(page)
	_inspect()
	await _break_and_mend_the_asset()
	await _debug()
	check.finish()


func _save_files(page: String) -> void:
	for found: RegExMatch in RegEx.create_from_string(r"(?s)as `([\w.]+)`:\n\n```\w+\n(.*?)```").search_all(page):
		FileAccess.open("res://" + found.get_string(1), FileAccess.WRITE).store_string(found.get_string(2))
	EditorInterface.get_resource_filesystem().scan()
	await check.soon("the asset is imported", ResourceLoader.exists.bind("res://guard.yaml"), PATIENCE)
	await get_tree().create_timer(1).timeout


func _build_scene(page: String) -> void:
	_root = Node2D.new()
	_root.name = "Level"
	EditorInterface.add_root_node(_root)
	for row: RegExMatch in RegEx.create_from_string(r"\| ([\w/]+) \| `(\w+)` \| (.+) \|").search_all(page):
		var node := _create(row.get_string(2))
		node.name = row.get_string(1).get_file()
		_root.get_node("./" + row.get_string(1).get_base_dir()).add_child(node)
		node.owner = _root
		for setting: String in row.get_string(3).split("; "):
			var label := setting.get_slice(": ", 0).replace("Keys > ", "key_").replace(" ", "_").to_lower()
			_type_into(node, label, setting.get_slice("`", 1))
	EditorInterface.save_scene_as("res://level.tscn", false)
	await get_tree().process_frame


func _create(type: String) -> Node:
	for each: Dictionary in ProjectSettings.get_global_class_list():
		if each["class"] == type:
			return load(each.path).new()
	return ClassDB.instantiate(type)


## A name must be one that the inspector offers.
func _type_into(node: Node, label: String, text: String) -> void:
	var property := _property(node, label)
	match property.type:
		TYPE_ARRAY:
			node.set(label, [load("res://" + text)] as Array[WilyAsset])
		TYPE_OBJECT:
			node.set(label, load("res://" + text))
		TYPE_STRING:
			check.that(text in property.hint_string.split(","), "%s does not offer %s" % [property, text])
			node.set(label, text)
		_:
			node.set(label, type_convert(str_to_var(text), property.type))


func _property(node: Node, label: String) -> Dictionary:
	return node.get_property_list().filter(func(each: Dictionary) -> bool: return each.name == label).front()


func _inspect() -> void:
	var agent := _root.get_node("Guard/Agent")
	check.equal(agent.initial_keys, {"speed": 150.0})
	check.equal(agent._get_configuration_warnings(), PackedStringArray())
	agent.team = "gards"
	check.equal(agent._get_configuration_warnings()[0], "The world's assets have no team `gards`.")
	agent.team = "guards"
	# As in a scene of its own, with no world.
	var alone := WilyAgent2D.new()
	check.equal(_property(alone, "team").hint_string, "guards,intruders")
	alone.brain = "guard"
	check.equal(alone.get("key_speed"), 100.0)
	alone.free()
	EditorInterface.edit_node(agent)


func _break_and_mend_the_asset() -> void:
	var world := _root.get_node("Wily")
	var text := FileAccess.get_file_as_string("res://guard.yaml")
	await _reimport(text.replace("do: look_around", "do: look_round"))
	check.error("res://guard.yaml:13:13: error: unknown action `look_round`")
	check.that("guard.yaml:13:13" in world._get_configuration_warnings()[0])
	await _reimport(text.replace("      - do", "\t- do"))
	for source: String in ["the importer", "the world"]:
		check.error("res://guard.yaml:13:1: error: a tab")
	await _reimport(text)
	check.equal(world._get_configuration_warnings(), PackedStringArray())


func _reimport(text: String) -> void:
	# An import's progress bar runs the main loop, which a timer's signal may not do.
	await get_tree().process_frame
	FileAccess.open("res://guard.yaml", FileAccess.WRITE).store_string(text)
	EditorInterface.get_resource_filesystem().reimport_files(["res://guard.yaml"])
	await get_tree().create_timer(0.3).timeout


func _debug() -> void:
	EditorInterface.play_custom_scene("res://level.tscn")
	var tab: Control = EditorInterface.get_base_control().find_children("Wily", "VBoxContainer", true, false)[0]
	await check.soon("the game has a world", func() -> bool: return tab.has_worlds, PATIENCE)
	EditorInterface.set_main_screen_editor("2D")
	tab.custom_minimum_size.y = 480
	var page := tab
	while page:
		if page.get_parent() is TabContainer:
			page.show()
		page = page.get_parent() as Control
	await check.soon("the tab lists the guard", func() -> bool: return tab.roster.item_count == 1, PATIENCE)
	check.that(tab.roster.get_item_text(0).begins_with("Guard: "), tab.roster.get_item_text(0))
	tab.roster.item_selected.emit(0)
	await check.soon("it shows his rows", func() -> bool: return "speed=150" in _rows(tab.rows.get_root()), PATIENCE)
	await check.soon("they have names", func() -> bool: return "enemy=Guard" in _rows(tab.rows.get_root()), PATIENCE)

	tab.record.button_pressed = true
	await check.soon("it records", func() -> bool: return not tab.open_viewer.disabled, PATIENCE)
	await check.soon("it has a finding", func() -> bool: return tab.findings.item_count > 0, PATIENCE)
	check.that(tab.findings.get_item_text(0).begins_with("Guard, flapping: "), tab.findings.get_item_text(0))
	await check.screenshot("godot-tab.png")
	tab.record.button_pressed = false
	await get_tree().create_timer(0.5).timeout
	EditorInterface.stop_playing_scene()

	var addresses: Array[String] = []
	tab.viewer.served.disconnect(OS.shell_open)
	tab.viewer.served.connect(func(address: String) -> void: addresses.append(address))
	tab.open_viewer.pressed.emit()
	await check.soon("the viewer is served", func() -> bool: return not addresses.is_empty(), PATIENCE)
	check.that(addresses[0].begins_with("http://127.0.0.1:"), addresses[0])


func _rows(item: TreeItem) -> String:
	return "%s=%s %s" % [item.get_text(0), item.get_text(1), item.get_children().map(_rows)]
