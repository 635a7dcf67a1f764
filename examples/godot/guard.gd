extends CharacterBody3D
## Performs the squad's actions, but for those that the agent's children do by themselves.

const Player := preload("player.gd")
const TRACER_COLOR := Color(1, 0.85, 0.3)

@onready var _agent: WilyAgent = $Agent


func do_walk(run: WilyRun) -> Variant:
	_agent.keys.in_cover = false
	return await $Agent/Walk.perform(run)


func do_run(run: WilyRun) -> Variant:
	_agent.keys.in_cover = false
	return await $Agent/Run.perform(run)


func do_take_cover(run: WilyRun) -> bool:
	_agent.keys.in_cover = await do_run(run)
	return _agent.keys.in_cover


func do_duck(run: WilyRun) -> void:
	$Mesh.scale.y = 0.6
	await run.forever()
	$Mesh.scale.y = 1.0


func do_stare(run: WilyRun) -> void:
	while run.is_running:
		_face(run.args.at)
		await run.until(run.updated)


func do_look_around(run: WilyRun) -> void:
	var left := TAU
	while left > 0 and await run.frame():
		var angle := run.delta * TAU / 4
		rotate_y(angle)
		left -= angle


func do_aim(run: WilyRun) -> void:
	_face(run.args.at)
	await run.wait(0.5)


func do_shoot(run: WilyRun) -> void:
	var player: Player = run.args.at
	await _fire_at(run, player.global_position)
	if run.is_running and _agent.keys.can_see:
		player.health -= 8


func do_suppress(run: WilyRun) -> void:
	await _fire_at(run, run.args.at)


func do_throw_grenade(run: WilyRun) -> void:
	_face(run.args.at)
	_draw_tracer(run.args.at, 0.3, 2.0)
	if not await run.wait(2):
		return
	var player: Player = _agent.keys.enemy
	if player and player.global_position.distance_to(run.args.at) < 3:
		player.health -= 25


func reload() -> void:
	await create_tween().tween_interval(1.5).finished
	_agent.keys.bursts = 3


func _fire_at(run: WilyRun, point: Vector3) -> void:
	_face(point)
	for shot: int in 3:
		_draw_tracer(point, 0.06, 0.2)
		if not await run.wait(0.5):
			return
	_agent.keys.bursts -= 1


func _face(point: Vector3) -> void:
	var way := point - global_position
	global_rotation.y = atan2(-way.x, -way.z)


func _draw_tracer(point: Vector3, width: float, seconds: float) -> void:
	var line := BoxMesh.new()
	line.size = Vector3(width, width, global_position.distance_to(point))
	line.material = StandardMaterial3D.new()
	line.material.albedo_color = TRACER_COLOR
	var tracer := MeshInstance3D.new()
	tracer.mesh = line
	tracer.position = Vector3(0.25, 1.3, -line.size.z / 2)
	add_child(tracer)
	tracer.create_tween().tween_callback(tracer.queue_free).set_delay(seconds)
