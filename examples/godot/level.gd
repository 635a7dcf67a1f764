extends Node3D
## The yard: what the guards know of it, and how it is won and lost.

const Player := preload("player.gd")
const WALLS := 1
const CHEST := Vector3(0, 1.2, 0)

@onready var _player: Player = $Player
@onready var _case: Node3D = $Case


func _ready() -> void:
	$Paths.bake_navigation_mesh(false)
	$Wily.keys.covers = get_tree().get_nodes_in_group("covers")


func _physics_process(_delta: float) -> void:
	if _player.position.distance_to(_case.position) < 1.5:
		_case.hide()
	var task := "Fetch the golden case from the north." if _case.visible else "Bring it back to the gate."
	$Status.text = "Health %d.  %s  Space: stone.  G: stun grenade.  H: smoke.  F3: overlay." % [_player.health, task]
	if _player.health <= 0 or _player.position.y < -5:
		_end("They got you.")
	elif not _case.visible and _player.position.distance_to($Gate.position) < 2:
		_end("You got away.")


## Answers the question `hidden`, for every guard.
func ask_hidden(at: Vector3, from: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(from + CHEST, at + CHEST, WALLS)
	return not get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func _end(verdict: String) -> void:
	$Status.text = verdict
	var tree := get_tree()
	tree.paused = true
	await tree.create_timer(3).timeout
	tree.paused = false
	tree.reload_current_scene()
