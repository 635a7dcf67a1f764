extends RefCounted
## One `await` of an action's. It must end, since Godot never frees what a coroutine holds unless that is resumed.

signal ended(goes_on: bool)

var is_over := false
## What it gives at its end.
var goes_on := true


func end(..._values: Array) -> void:
	if not is_over:
		is_over = true
		ended.emit(goes_on)
