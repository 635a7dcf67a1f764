extends "stage.gd"

const ASSET := """
keys: { goal: vec3, home: vec3, prey: entity, scared: bool }
actions: { idle: {}, flee: {}, go: { to: vec3 }, hunt: { whom: entity }, wave: {}, greet: { times: int },
  carry: { from: vec3, to: vec3 } }
trees:
  walker: { sequence: [{ selector: [{ do: go, with: { to: goal } }, { wait: 0 }] }, { do: idle }] }
  hunter: { sequence: [{ selector: [{ do: hunt, with: { whom: prey } }, { wait: 0 }] }, { do: idle }] }
  porter: { sequence: [{ selector: [{ do: carry, with: { from: home, to: goal } }, { wait: 0 }] }, { do: idle }] }
  waver: { sequence: [{ selector: [{ do: wave }, { wait: 0 }] }, { do: idle }] }
  greeter:
    priority:
      - { while: scared, do: flee }
      - sequence: [{ do: wave }, { selector: [{ do: greet, with: { times: 2 } }, { do: idle }] }]
"""


func greet(times: int) -> bool:
	calls.append("hello".repeat(times))
	return false


func until_idle() -> void:
	await check.soon("it idles", func() -> bool: return "+idle" in calls, 600)


func test_a_body_walks_round_a_corner_and_not_off_the_mesh() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := _walker("walker", "go")
	ann.keys.goal = Vector2(350, 350)
	await frames(50)
	check.that(ann.body.position.y < 110 and ann.body.velocity.length() > 191, "it cuts the corner")
	await until_idle()
	expect_calls("+go -go:true +idle")
	check.that(ann.body.position.distance_to(Vector2(350, 350)) <= 10 and ann.body.velocity == Vector2.ZERO)
	ann.keys.goal = Vector2(50, 300)
	ann.restart()
	await until_idle()
	expect_calls("-idle:brain_changed +go -go:false +idle")


func test_it_follows_a_node_with_avoidance_and_fails_when_that_is_freed() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := _walker("hunter", "hunt")
	ann.body.get_node("Navigator").avoidance_enabled = true
	ann.body.get_node("Navigator").max_speed = 120
	var prey := spawn("Prey", {position = Vector2(20, 50)}).body
	ann.keys.prey = prey
	await frames(5)
	prey.position = Vector2(350, 350)
	await frames(100)
	check.that(ann.body.position.x > 200 and ann.body.position.x < 260, str(ann.body.position))
	prey.free()
	await until_idle()
	expect_calls("+hunt -hunt:false +idle")


func test_an_animation_is_played_out_or_stopped_and_a_method_is_called() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := spawn("Ann", {brain = "greeter"})
	var player := AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("wave", Animation.new())
	add_child(player)
	_add(ann, WilyPlayAnimation.new(), {action = "wave", player = player})
	_add(ann, WilyCallMethod.new(), {action = "greet", target = self, method = "greet"})
	await frames(55)
	expect_calls("+wave")
	await frames(10)
	expect_calls("-wave:true +greet hellohello -greet:false +idle")
	ann.restart()
	await frames(5)
	check.that(player.is_playing())
	ann.keys.scared = true
	await frames(2)
	check.that(not player.is_playing())


func test_a_walk_takes_the_named_parameter_and_navigator_and_may_end_nearby() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := _walker("porter", "carry")
	var other := NavigationAgent2D.new()
	ann.body.add_child(other)
	var walk: WilyMoveTo = ann.get_child(0)
	walk.parameter = "to"
	walk.navigation_agent = other
	walk.accepts_nearest = true
	ann.keys.home = Vector2(50, 50)
	ann.keys.goal = Vector2(150, -200)
	await until_idle()
	expect_calls("+carry -carry:true +idle")
	check.that(ann.body.position.distance_to(Vector2(150, 0)) < 21 and other.target_position == ann.keys.goal)
	walk.parameter = "too"
	ann.restart()
	await until_idle()
	check.error("Ann: `carry` fails, since it has no parameter `too`")


func test_a_walk_may_leave_the_moving_to_the_body() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := _walker("walker", "go")
	ann.get_child(0).moves_body = false
	ann.keys.goal = Vector2(250, 50)
	await frames(20)
	check.that(ann.body.position == Vector2(50, 50) and ann.body.velocity.is_equal_approx(Vector2(192, 0)))


func test_a_plain_body_may_be_left_to_move_itself_too() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := _walker("walker", "go", Node2D.new())
	ann.get_child(0).moves_body = false
	ann.keys.goal = Vector2(250, 50)
	await frames(20)
	var velocity: Vector2 = ann.body.get_node("Navigator").velocity
	check.that(ann.body.position == Vector2(50, 50) and velocity.is_equal_approx(Vector2(192, 0)))


func test_a_flipped_body_faces_the_way_that_it_walks() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := _walker("walker", "go", Node2D.new())
	ann.body.scale = Vector2(-2, 2)
	ann.keys.goal = Vector2(250, 50)
	await frames(20)
	check.that(ann.body.global_transform.x.is_equal_approx(Vector2(2, 0)), str(ann.body.global_transform))


func test_a_walk_fails_when_its_prey_has_left_or_its_navigator_is_freed() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := _walker("hunter", "hunt")
	var prey := Node2D.new()
	prey.position = Vector2(350, 350)
	ann.keys.prey = prey
	await until_idle()
	expect_calls("+hunt -hunt:false +idle")
	add_child(prey)
	ann.restart()
	await frames(9)
	ann.body.get_node("Navigator").free()
	await until_idle()
	expect_calls("-idle:brain_changed +hunt -hunt:false +idle")
	check.equal(ann.body.velocity, Vector2.ZERO)


func test_an_action_fails_when_its_node_is_freed() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var ann := _walker("walker", "go")
	ann.keys.goal = Vector2(350, 350)
	await frames(9)
	ann.get_child(0).queue_free()
	await until_idle()
	expect_calls("+go -go:false +idle")
	check.equal(ann.body.velocity, Vector2.ZERO)


func test_bodies_walk_in_3d() -> void:
	begin(ASSET, false, WilyWorld.UpdateMode.PHYSICS)
	var region := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	mesh.vertices = [Vector3(-9, 0, -9), Vector3(9, 0, -9), Vector3(9, 0, 9), Vector3(-9, 0, 9)]
	mesh.add_polygon([0, 1, 2, 3])
	region.navigation_mesh = mesh
	add_child(region)
	var ground := StaticBody3D.new()
	ground.shape_owner_add_shape(ground.create_shape_owner(ground), WorldBoundaryShape3D.new())
	add_child(ground)
	var character := CharacterBody3D.new()
	character.shape_owner_add_shape(character.create_shape_owner(character), SphereShape3D.new())
	for body: Node3D in [Node3D.new(), character]:
		var ann := spawn("Ann", {brain = "walker", position = Vector3.UP * 0.7}, body)
		body.scale *= 0.5
		body.add_child(NavigationAgent3D.new())
		_add(ann, WilyMoveTo.new(), {action = "go"})
		ann.keys.goal = Vector3(5, 0, 0)
		await until_idle()
		check.that(body.position.distance_to(ann.keys.goal) <= 1 and body.position.y < 0.3, str(body.position))
		check.that(body.basis.z.is_equal_approx(Vector3(-0.5, 0, 0)), str(body.basis))
		body.free()
		expect_calls("+go -go:true +idle -idle:despawned")


func test_an_animation_has_a_name_a_speed_and_a_blend_and_need_not_be_awaited() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var player := _player()
	var ann := spawn("Ann", {brain = "waver"})
	_add(ann, WilyPlayAnimation.new(), {action = "wave", player = player, animation = "bow", speed = -2})
	await frames(25)
	check.that(player.current_animation == "bow" and player.current_animation_position < 0.3)
	await frames(10)
	expect_calls("+wave -wave:true +idle")
	player.play("bow")
	await frames(2)
	ann.get_child(0).free()
	_add(ann, WilyPlayAnimation.new(), {action = "wave", player = player, waits = false, blend = 0.5})
	ann.restart()
	await frames(15)
	expect_calls("-idle:brain_changed +wave -wave:true +idle")
	check.that(player.current_animation == "wave" and absf($Arm.rotation - 0.5) < 0.2, str($Arm.rotation))


func test_an_animation_succeeds_at_its_end_whatever_follows_and_fails_if_cut_short() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var player := _player()
	for row: Array in [
		[player.queue.bind("bow"), true],
		[player.animation_finished.connect.bind(player.play.bind("bow").unbind(1), CONNECT_ONE_SHOT), true],
		[player.play.bind("bow"), false],
		[player.stop, false],
	]:
		var ann := spawn("Ann", {brain = "waver"})
		_add(ann, WilyPlayAnimation.new(), {action = "wave", player = player})
		await frames(5)
		row[0].call()
		await frames(60)
		ann.body.free()
		expect_calls("+wave -wave:%s +idle -idle:despawned" % row[1])
	check.equal(player.animation_finished.get_connections() + player.animation_changed.get_connections(), [])


func test_a_method_of_a_freed_target_is_not_called_on_the_body() -> void:
	begin(ASSET)
	var ann := spawn("Ann", {brain = "waver"})
	var door := Node3D.new()
	_add(ann, WilyCallMethod.new(), {action = "wave", target = door, method = "hide"})
	door.free()
	play()
	check.error("Ann: `wave` fails, since its target has been freed")
	check.that(ann.body.visible)
	ann.get_child(0).target = null
	ann.restart()
	play()
	check.that(not ann.body.visible)


## For a second, `bow` holds an arm at 0 and `wave` at 1.
func _player() -> AnimationPlayer:
	var arm := Node2D.new()
	arm.name = "Arm"
	add_child(arm)
	var library := AnimationLibrary.new()
	for angle: int in 2:
		var animation := Animation.new()
		animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), "Arm:rotation")
		animation.track_insert_key(0, 0, float(angle))
		library.add_animation(["bow", "wave"][angle], animation)
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	add_child(player)
	return player


func _add(agent: WilyAgent, action: WilyAction, properties: Dictionary) -> void:
	for property: String in properties:
		action.set(property, properties[property])
	agent.add_child(action)


## On a mesh like an L: along the top, and then down the right.
func _walker(brain: String, action: String, body: Node2D = CharacterBody2D.new()) -> WilyAgent:
	var region := NavigationRegion2D.new()
	var mesh := NavigationPolygon.new()
	var corners := [[0, 0], [400, 0], [300, 100], [0, 100], [400, 400], [300, 400]]
	mesh.vertices = corners.map(func(at: Array) -> Vector2: return Vector2(at[0], at[1]))
	mesh.add_polygon([0, 1, 2, 3])
	mesh.add_polygon([1, 4, 5, 2])
	region.navigation_polygon = mesh
	add_child(region)
	var agent := spawn("Ann", {brain = brain, position = Vector2(50, 50)}, body)
	var navigator := NavigationAgent2D.new()
	navigator.name = "Navigator"
	agent.body.add_child(navigator)
	_add(agent, WilyMoveTo.new(), {action = action})
	return agent
