extends CharacterBody3D
## The intruder. His agent has only a team, so that the guards can sense him.

const SPEED := 5.0
const THROW := 9.0
const SMOKE_SECONDS := 6.0

var health := 100

var _heading := Vector3.FORWARD

@onready var _agent: WilyAgent = $Agent


func _physics_process(delta: float) -> void:
	var wish := Vector3(_held(KEY_D, KEY_RIGHT) - _held(KEY_A, KEY_LEFT), 0, _held(KEY_S, KEY_DOWN) - _held(KEY_W, KEY_UP))
	if wish:
		_heading = wish.normalized()
	velocity = wish.normalized() * SPEED + Vector3.UP * velocity.y + get_gravity() * delta
	move_and_slide()


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_SPACE:
			_agent.home.make_noise(self, 16, 1, position + _heading * THROW)
		KEY_G:
			_agent.home.make_noise(self, 20, 5, position + _heading * THROW)
		KEY_H when _agent.visible_to_sight:
			_set_hidden(true)
			create_tween().tween_callback(_set_hidden.bind(false)).set_delay(SMOKE_SECONDS)


func _set_hidden(is_hidden: bool) -> void:
	_agent.visible_to_sight = not is_hidden
	$Mesh.scale.y = 0.4 if is_hidden else 1.0


func _held(key: Key, other: Key) -> float:
	return float(Input.is_physical_key_pressed(key) or Input.is_physical_key_pressed(other))
