@tool
class_name WilyMoveTo
extends WilyAction
## Walks the body to a position or a node, by a [NavigationAgent2D] or a [NavigationAgent3D], and turns it that way.
##
## It succeeds within the navigation agent's target distance. It follows a node that moves, and tracked arguments.

## The server takes some frames to build a new map.
const PATIENCE := 2.0

@export_range(0, 20, 0.1, "or_greater", "suffix:m/s") var speed := 3.0
## The parameter that says where to. Leave it empty for the first that is a position or a node.
@export var parameter := ""
## Leave it empty for the one among the body's children.
@export var navigation_agent: Node
## Whether to come as near as it can to a goal that it cannot reach, and call that success.
@export var accepts_nearest := false
## False only sets the navigation agent's velocity, and a character body's, for a script that moves the body itself.
@export var moves_body := true

var _safe_velocity: Variant


func perform(run: WilyRun) -> Variant:
	var body := run.agent.body
	var navigator := navigation_agent if navigation_agent else _find_navigator(body)
	if navigator == null:
		return refuse(run, "its body has no navigation agent")
	if parameter and not run.args.has(parameter):
		return refuse(run, "it has no parameter `%s`" % parameter)
	if not navigator.velocity_computed.is_connected(_on_velocity_computed):
		navigator.velocity_computed.connect(_on_velocity_computed)
	var result: bool = await _follow(run, body, navigator)
	_halt(body, navigator if is_instance_valid(navigator) else null)
	return result


func _follow(run: WilyRun, body: Node, navigator: Node) -> bool:
	var goal: Variant = _find_goal(run)
	if goal == null:
		# A node that has been freed, or has left the tree, is no mistake.
		var is_gone := func(value: Variant) -> bool: return value == null or value is Node and not value.is_inside_tree()
		return not run.args.values().any(is_gone) and refuse(run, "it has no argument that is a position or a node")
	navigator.target_position = goal
	var seconds_without_path := 0.0
	while seconds_without_path < PATIENCE:
		if not await run.frame() or not is_instance_valid(navigator):
			return false
		var seconds := run.delta
		goal = _find_goal(run)
		if goal == null:
			return false
		if goal.distance_to(navigator.target_position) > navigator.target_desired_distance / 2:
			navigator.target_position = goal
		var next: Variant = navigator.get_next_path_position()
		if navigator.get_current_navigation_path().is_empty():
			seconds_without_path += seconds
		elif navigator.is_navigation_finished():
			return accepts_nearest or navigator.is_target_reached()
		elif seconds > 0 and body.can_process():
			var top_speed := speed * run.agent.home.get_units_per_metre()
			navigator.velocity = ((next - body.global_position) / seconds).limit_length(top_speed)
			var avoids: bool = navigator.avoidance_enabled and _safe_velocity != null
			_move(body, _safe_velocity if avoids else navigator.velocity, seconds)
	return refuse(run, "there is no navigation mesh")


func _move(body: Node, velocity: Variant, seconds: float) -> void:
	if body is Node2D and not velocity.is_zero_approx():
		body.global_rotation = (-velocity if body.scale.x < 0 else velocity).angle()
	elif body is Node3D and not Vector2(velocity.x, velocity.z).is_zero_approx():
		body.global_rotation.y = atan2(-velocity.x, -velocity.z)

	if body is CharacterBody3D and body.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED:
		velocity.y = body.velocity.y + (body.get_gravity().y * seconds if moves_body else 0.0)
	if body is CharacterBody2D or body is CharacterBody3D:
		body.velocity = velocity
		if moves_body:
			body.move_and_slide()
	elif moves_body:
		body.global_position += velocity * seconds


func _halt(body: Node, navigator: Node) -> void:
	_safe_velocity = null
	if navigator:
		navigator.velocity *= 0
	if body is CharacterBody2D:
		body.velocity = Vector2.ZERO
	elif body is CharacterBody3D:
		body.velocity *= Vector3.UP


## Null also for a node that is gone.
func _find_goal(run: WilyRun) -> Variant:
	for value: Variant in [run.args.get(parameter)] if parameter else run.args.values():
		if typeof(value) in [TYPE_VECTOR2, TYPE_VECTOR3]:
			return value
		if is_instance_valid(value) and (value is Node2D or value is Node3D) and value.is_inside_tree():
			return value.global_position
	return null


func _find_navigator(body: Node) -> Node:
	for child: Node in body.get_children():
		if child is NavigationAgent2D or child is NavigationAgent3D:
			return child
	return null


func _on_velocity_computed(velocity: Variant) -> void:
	_safe_velocity = velocity
