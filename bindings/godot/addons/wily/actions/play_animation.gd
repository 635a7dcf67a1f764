@tool
class_name WilyPlayAnimation
extends WilyAction
## Plays an animation, and succeeds at its end. One that loops goes on until it is stopped. It fails if something else
## takes the player over, or stops it.

@export var player: AnimationPlayer
## Leave it empty for the one with the action's name.
@export var animation := &""
## Seconds. A negative time is the player's own.
@export var blend := -1.0
@export var speed := 1.0
## False succeeds at once, and leaves it playing.
@export var waits := true


func perform(run: WilyRun) -> Variant:
	var wanted := animation if animation else run.action
	if player == null or not player.has_animation(wanted):
		return refuse(run, "%s has no player with the animation `%s`" % [name, wanted])
	player.play(wanted, blend, speed, speed < 0)
	if not waits:
		return true
	# By the next step the player may have gone on to another. With one queued, it emits only the second signal.
	var endings: Array[Signal] = [player.animation_finished, player.animation_changed]
	var ended: Array[StringName] = []
	var note := func(played: StringName, _next := &"") -> void: ended.append(played)
	for ending: Signal in endings:
		ending.connect(note)
	while is_instance_valid(player) and player.current_animation == wanted and wanted not in ended:
		if not await run.frame():
			_hold(wanted)
			break
	if is_instance_valid(player):
		for ending: Signal in endings:
			ending.disconnect(note)
	return wanted in ended


func _hold(playing: StringName) -> void:
	if is_instance_valid(player) and player.current_animation == playing:
		player.stop(true)
