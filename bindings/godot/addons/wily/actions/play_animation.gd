@tool
class_name WilyPlayAnimation
extends WilyAction
## Plays an animation, and succeeds at its end. One that loops goes on until it is stopped. It fails if something else
## takes the player over.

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
	while player.current_animation == wanted:
		if not await run.frame() or not is_instance_valid(player):
			_hold(wanted)
			return false
	return player.assigned_animation == wanted


func _hold(playing: StringName) -> void:
	if is_instance_valid(player) and player.current_animation == playing:
		player.stop(true)
