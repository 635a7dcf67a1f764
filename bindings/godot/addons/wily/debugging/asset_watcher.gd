extends Timer
## Reloads a world whose files have been saved. It reads them itself, since the editor imports only when focused.

var _world: WilyWorld
## Each file's bytes as this world last had them. Worlds share the assets themselves.
var _seen: Dictionary[String, PackedByteArray] = {}


func _init(world: WilyWorld) -> void:
	_world = world
	wait_time = 0.5
	autostart = true
	ignore_time_scale = true
	timeout.connect(_on_timeout)
	_read_files()


func _on_timeout() -> void:
	if _read_files():
		_world.reload()


## Returns whether any has changed.
func _read_files() -> bool:
	var has_changed := false
	for asset: WilyAsset in _world.assets:
		# A file may be missing or empty for a moment, while it is saved.
		var bytes := FileAccess.get_file_as_bytes(asset.path) if asset and asset.path else PackedByteArray()
		if not bytes.is_empty() and bytes != _seen.get(asset.path, PackedByteArray()):
			_seen[asset.path] = bytes
			asset.bytes = bytes
			has_changed = true
	return has_changed
