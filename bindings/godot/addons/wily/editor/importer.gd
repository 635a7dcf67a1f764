@tool
extends EditorImportPlugin
## Makes a [WilyAsset] of each YAML file, which an export would otherwise leave out.


func _get_importer_name() -> String:
	return "wily.asset"


func _get_visible_name() -> String:
	return "Wily Asset"


func _get_recognized_extensions() -> PackedStringArray:
	return ["yaml", "yml"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "WilyAsset"


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


## One with mistakes is imported all the same, so that the scenes that list it still open.
func _import(
	source: String, destination: String, _options: Dictionary, _variants: Array[String], _made: Array[String]
) -> Error:
	var asset := WilyAsset.new()
	asset.path = source
	asset.bytes = FileAccess.get_file_as_bytes(source)
	if FileAccess.get_open_error() != OK:
		return FileAccess.get_open_error()
	for error: String in asset.get_syntax_errors():
		push_error(error)
	return ResourceSaver.save(asset, "%s.%s" % [destination, _get_save_extension()])
