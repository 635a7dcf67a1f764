extends "stage.gd"

const ASSET := """
keys: { seen: entity, heard_at: vec3, attacker: entity }
teams: { guards: { hostile: intruders }, intruders: {} }
senses:
  eyes:
    every: 0
    sight: { radius: 10, full_angle: 90, memory: 0, detect: hostile }
    hearing: {}
    damage: {}
    bind:
      threat: { from: sight, target: seen }
      noise: { from: hearing, position: heard_at }
      hit: { from: damage, target: attacker }
trees: { guard: { wait: forever } }
"""
const GUARD := {brain = "guard", senses = "eyes", team = "guards"}


func expect_seen(guard: WilyAgent, wanted: Node) -> void:
	await frames(3)
	check.equal(guard.keys.seen, wanted if wanted else null)


func test_sight_in_3d_follows_poses_and_goes_over_low_walls() -> void:
	begin(ASSET, false, WilyWorld.UpdateMode.PHYSICS)
	var guard := spawn("Guard", GUARD, _solid(Vector3(1, 4, 1)))
	var thief := spawn("Thief", {team = "intruders", position = Vector3(0, 0, -11)}, _solid(Vector3(1, 4, 1)))
	await expect_seen(guard, null)
	thief.body.position.z = -9
	await expect_seen(guard, thief.body)
	check.equal(guard.get_perceived()[0].position, Vector3(0, 0, -9))
	var wall := _solid(Vector3(4, 2, 1))
	wall.position.z = -5
	add_child(wall)
	await expect_seen(guard, thief.body)
	wall.position.y = 1
	await expect_seen(guard, null)
	wall.free()
	guard.body.rotate_y(PI)
	await expect_seen(guard, null)
	guard.body.rotate_y(PI)
	await expect_seen(guard, thief.body)
	thief.visible_to_sight = false
	await expect_seen(guard, null)
	thief.visible_to_sight = true
	thief.team = "guards"
	await expect_seen(guard, null)


func test_sight_in_2d_counts_pixels_and_follows_a_moving_parent() -> void:
	begin(ASSET, true, WilyWorld.UpdateMode.PHYSICS)
	var guard := spawn("Guard", GUARD)
	var cart := Node2D.new()
	add_child(cart)
	var thief := make("Thief", {team = "intruders", position = Vector2(650, 0)})
	cart.add_child(thief.get_parent())
	await expect_seen(guard, null)
	cart.position.x = -20
	await expect_seen(guard, thief.body)
	var wall := StaticBody2D.new()
	wall.shape_owner_add_shape(wall.create_shape_owner(wall), RectangleShape2D.new())
	wall.position.x = 300
	add_child(wall)
	await expect_seen(guard, null)
	wall.free()
	await expect_seen(guard, thief.body)
	thief.body.remove_child(thief)
	cart.position.x = -30
	await expect_seen(guard, null)
	thief.free()


func test_the_mask_and_the_height_of_the_eyes_decide_what_a_wall_hides() -> void:
	begin(ASSET, false, WilyWorld.UpdateMode.PHYSICS)
	var guard := spawn("Guard", GUARD)
	var thief := spawn("Thief", {team = "intruders", position = Vector3(0, 0, -8), eye_height = 0.2})
	var wall := _solid(Vector3(4, 2, 1))
	wall.position.z = -5
	add_child(wall)
	await expect_seen(guard, null)
	guard.set("eye_height", 5)
	await expect_seen(guard, thief.body)
	guard.set("eye_height", 1.5)
	await expect_seen(guard, null)
	guard.set("sight_mask", 2)
	await expect_seen(guard, thief.body)


func test_sight_in_2d_goes_by_the_worlds_metre_and_the_bodys_flip() -> void:
	world = WilyWorld.new()
	world.assets = [asset_of(ASSET)]
	world.is_2d = true
	world.pixels_per_metre = 16
	add_child(world)
	var guard := spawn("Guard", GUARD.merged({sight_mask = 2}))
	var thief := spawn("Thief", {team = "intruders", position = Vector2(-150, 0)})
	var wall := StaticBody2D.new()
	wall.shape_owner_add_shape(wall.create_shape_owner(wall), RectangleShape2D.new())
	wall.position.x = -70
	add_child(wall)
	await expect_seen(guard, null)
	guard.body.scale = Vector2(-3, 3)
	await expect_seen(guard, thief.body)
	thief.body.position.x = -300
	await expect_seen(guard, null)


func test_any_node_can_make_a_noise_or_do_damage() -> void:
	begin(ASSET)
	var guard := spawn("Guard", GUARD)
	var barrel := Node3D.new()
	barrel.position.x = 3
	add_child(barrel)
	world.make_noise(barrel, 2)
	play()
	check.equal(guard.keys.heard_at, null)
	world.make_noise(barrel, 5)
	world.report_damage(barrel, guard.body, 10)
	play()
	check.equal([guard.keys.heard_at, guard.keys.attacker], [Vector3(3, 0, 0), barrel])
	world.make_noise(self, 5)
	check.error("Stage has no position in this world, since it is no Node3D")


func test_a_shift_of_the_origin_takes_along_the_moves_since_the_last_step() -> void:
	begin(ASSET)
	var guard := spawn("Guard", GUARD)
	var thief := spawn("Thief", {team = "intruders", position = Vector3(0, 0, -5)})
	await frames(2)
	play()
	thief.body.position.z = -6
	await frames(2)
	var offset := Vector3(1000, 0, 0)
	for agent: WilyAgent in [guard, thief]:
		agent.body.position += offset
	world.shift_origin(offset)
	play()
	check.equal(guard.keys.seen, thief.body)
	check.equal(guard.get_perceived().map(func(it: Dictionary) -> Vector3: return it.position), [thief.body.position])


func test_the_focus_is_any_array_of_positions() -> void:
	begin(ASSET.replace("every: 0", "every: 0\n    far: [{ beyond: 50, every: 100 }]"))
	var thief := spawn("Thief", {team = "intruders", position = Vector3(0, 0, -5)})
	var typed: Array[Vector3] = [Vector3(100, 0, 0)]
	for focus: Variant in [[Vector3.ZERO], typed, PackedVector3Array([Vector3.ZERO])]:
		world.set_focus(focus)
		thief.visible_to_sight = true
		var guard := spawn("Guard", GUARD)
		guard.body.rotate_y(PI)
		guard.update_pose()
		play(2)
		guard.body.rotate_y(PI)
		guard.update_pose()
		play(2)
		check.equal(guard.keys.seen != null, focus[0] == Vector3.ZERO)
		guard.body.free()


func test_what_is_forgotten_leaves_its_keys() -> void:
	begin(ASSET)
	var guard := spawn("Guard", GUARD)
	var thief := spawn("Thief", {team = "intruders", position = Vector3(0, 0, 5)})
	world.report_damage(thief.body, guard.body, 10)
	play()
	check.equal(guard.keys.attacker, thief.body)
	check.equal([guard.forget(thief.body), guard.forget(thief.body)], [true, false])
	play()
	check.equal(guard.keys.attacker, null)


func _solid(size: Vector3) -> StaticBody3D:
	var body := StaticBody3D.new()
	var shape := BoxShape3D.new()
	shape.size = size
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	return body
