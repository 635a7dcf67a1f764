extends Node
## Keeps a world's debugger going, also while the game is paused, and gives a debug build its tools.

const AssetWatcher := preload("asset_watcher.gd")
const EditorLink := preload("editor_link.gd")
const LevelMap := preload("level_map.gd")
const Monitors := preload("monitors.gd")
const Overlay := preload("overlay.gd")
const LOG_FOLDER := "user://wily"
const LOG_MEGABYTES := 256

var world: WilyWorld
## The log that is being recorded, or was last.
var log_path := ""
## Null unless somebody can look at it.
var level_map: LevelMap


func _init(of_world: WilyWorld) -> void:
	world = of_world
	process_mode = PROCESS_MODE_ALWAYS
	# An exported game has no source files.
	if OS.has_feature("editor"):
		add_child(AssetWatcher.new(world))


## Once the assets have loaded.
func begin() -> void:
	if world.records:
		record()
	if OS.is_debug_build():
		var layer := CanvasLayer.new()
		layer.layer = 100
		layer.add_child(Overlay.new(world))
		add_child(layer)
		add_child(Monitors.new())
	if EngineDebugger.is_active():
		world.debugger.start_diagnosis()
		add_child(EditorLink.new(self))


func record() -> void:
	DirAccess.make_dir_recursive_absolute(LOG_FOLDER)
	var time := Time.get_datetime_string_from_system().replace(":", "-")
	var file := "%s-%s-%d.wlog" % [world.get_parent().name, time, Time.get_ticks_msec()]
	var path := ProjectSettings.globalize_path(LOG_FOLDER.path_join(file.validate_filename()))
	if world.debugger.record(path, LOG_MEGABYTES):
		log_path = path
		print("Wily is recording to ", path)


func _process(_delta: float) -> void:
	if world.debugger == null:
		return
	if world.debugger.update() and world.maps_level:
		if level_map == null:
			level_map = LevelMap.new(world)
		level_map.update()
	elif level_map:
		level_map.clear()
		level_map = null


func _exit_tree() -> void:
	if world.debugger:
		world.debugger.update()
