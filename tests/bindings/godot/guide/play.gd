extends Node
## Plays the guide's game, as an autoload. Under the debugger it makes the guard flap instead, for the tab to find.

const Check := preload("res://support/check.gd")


func _ready() -> void:
	await get_tree().process_frame
	var guard: Sprite2D = get_tree().current_scene.get_node("Guard")
	var player: Sprite2D = get_tree().current_scene.get_node("Player")
	if EngineDebugger.is_active():
		var keys: WilyKeys = guard.get_node("Agent").keys
		while true:
			keys.enemy = null if keys.enemy else guard
			await get_tree().create_timer(0.1).timeout

	var check := Check.new()
	await check.soon("he looks all around", func() -> bool: return guard.rotation > TAU)
	check.equal(guard.position, Vector2(250, 300))
	Input.action_press("ui_left")
	await check.soon("the player walks up", func() -> bool: return player.position.x < 600)
	Input.action_release("ui_left")
	await check.soon("he sees the player", func() -> bool: return guard.modulate == Color.RED)
	await get_tree().create_timer(1).timeout
	check.that(absf(guard.position.x - 400) < 10, "he is at %s" % guard.position)
	Input.action_press("ui_right")
	await check.soon("he gives up", func() -> bool: return guard.modulate == Color.WHITE)
	check.that(guard.position.distance_to(player.position) > 6 * 64)
	check.finish()
