extends "stage.gd"

const ASSET := """
keys: { goal: vec3, prey: entity, scared: bool }
actions: { idle: {}, flee: {}, go: { to: vec3 }, hunt: { whom: entity }, wave: {}, greet: { times: int } }
trees:
  walker: { sequence: [{ selector: [{ do: go, with: { to: goal } }, { wait: 0 }] }, { do: idle }] }
  hunter: { sequence: [{ selector: [{ do: hunt, with: { whom: prey } }, { wait: 0 }] }, { do: idle }] }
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


func _add(agent: WilyAgent, action: WilyAction, properties: Dictionary) -> void:
	for property: String in properties:
		action.set(property, properties[property])
	agent.add_child(action)


## On a mesh like an L: along the top, and then down the right.
func _walker(brain: String, action: String) -> WilyAgent:
	var region := NavigationRegion2D.new()
	var mesh := NavigationPolygon.new()
	var corners := [[0, 0], [400, 0], [300, 100], [0, 100], [400, 400], [300, 400]]
	mesh.vertices = corners.map(func(at: Array) -> Vector2: return Vector2(at[0], at[1]))
	mesh.add_polygon([0, 1, 2, 3])
	mesh.add_polygon([1, 4, 5, 2])
	region.navigation_polygon = mesh
	add_child(region)
	var agent := spawn("Ann", {brain = brain, position = Vector2(50, 50)}, CharacterBody2D.new())
	var navigator := NavigationAgent2D.new()
	navigator.name = "Navigator"
	agent.body.add_child(navigator)
	_add(agent, WilyMoveTo.new(), {action = action})
	return agent
