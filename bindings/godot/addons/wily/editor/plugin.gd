@tool
extends EditorPlugin
## Adds the importer and the debugger's tab, and keeps the inspector's lists up to date.

const Catalogue := preload("../nodes/catalogue.gd")
const DebuggerPlugin := preload("debugger_plugin.gd")
const Importer := preload("importer.gd")
const Viewer := preload("viewer.gd")

var _importer := Importer.new()
var _debugger := DebuggerPlugin.new()


func _enter_tree() -> void:
	Viewer.add_setting()
	add_import_plugin(_importer)
	add_debugger_plugin(_debugger)
	var files := EditorInterface.get_resource_filesystem()
	files.filesystem_changed.connect(_list_folders)
	files.resources_reimported.connect(_on_reimported, CONNECT_DEFERRED)


func _exit_tree() -> void:
	remove_debugger_plugin(_debugger)
	remove_import_plugin(_importer)
	var files := EditorInterface.get_resource_filesystem()
	files.filesystem_changed.disconnect(_list_folders)
	files.resources_reimported.disconnect(_on_reimported)
	Catalogue.folders.clear()


func _on_reimported(paths: PackedStringArray) -> void:
	_list_folders()
	for world: WilyWorld in get_tree().get_nodes_in_group(WilyWorld.GROUP):
		if world.assets.any(func(asset: WilyAsset) -> bool: return asset and asset.path in paths):
			world.refresh_in_editor()
			WilyWorld.report(world.get_library())


func _list_folders() -> void:
	Catalogue.folders.clear()
	_list(EditorInterface.get_resource_filesystem().get_filesystem())


func _list(folder: EditorFileSystemDirectory) -> void:
	var assets: Array[WilyAsset] = []
	for index: int in folder.get_file_count():
		if folder.get_file_type(index) == "WilyAsset" and folder.get_file_import_is_valid(index):
			assets.append(load(folder.get_file_path(index)))
	var together := WilyLibrary.from_assets(assets)
	if not together.errors.is_empty():
		# They may be separate libraries.
		for asset: WilyAsset in assets:
			Catalogue.folders.append(WilyLibrary.from_assets([asset]))
	elif not assets.is_empty():
		Catalogue.folders.append(together)
	for index: int in folder.get_subdir_count():
		_list(folder.get_subdir(index))
