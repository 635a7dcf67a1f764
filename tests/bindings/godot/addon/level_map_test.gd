extends "stage.gd"

const ASSET := """
actions: { idle: {} }
trees: { idler: { do: idle } }
"""


func begin_watched(is_2d: bool) -> void:
	begin(ASSET, is_2d)
	world.debugger.start_diagnosis()


func add(node: Node, properties := {}, parent: Node = self) -> Node:
	parent.add_child(with(node, properties))
	return node


func with(object: Object, properties: Dictionary) -> Object:
	for property: String in properties:
		object.set(property, properties[property])
	return object


func solid(shape: Resource, properties := {}, body: Node = null) -> Node:
	if body == null:
		body = StaticBody2D.new() if world.is_2d else StaticBody3D.new()
	add(CollisionShape2D.new() if world.is_2d else CollisionShape3D.new(), {shape = shape}, body)
	return add(body, properties)


## How many lines the world has by the next frame, and their bounds from above.
func expect_lines(count: int, bounds := Rect2()) -> void:
	await frames(2)
	var ends := world.runtime.get_level_lines()
	var found := Rect2()
	for index: int in ends.size():
		var end: Vector2 = ends[index] if world.is_2d else Vector2(ends[index].x, ends[index].z)
		found = found.expand(end) if index else Rect2(end, Vector2.ZERO)
	check.equal(ends.size(), 2 * count)
	check.that(found.grow(0.01).encloses(bounds) and bounds.grow(0.01).encloses(found), "%s, not %s" % [found, bounds])


## With nothing else in the level.
func expect_of(node: Node, count: int, bounds := Rect2()) -> void:
	await expect_lines(count, bounds)
	node.free()


func tiles(polygon: PackedVector2Array) -> TileMapLayer:
	var tile_set := TileSet.new()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(16, 16, false, Image.FORMAT_L8))
	atlas.create_tile(Vector2i.ZERO)
	tile_set.add_physics_layer()
	tile_set.add_source(atlas, 0)
	atlas.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, polygon)
	return add(TileMapLayer.new(), {tile_set = tile_set})


func test_static_shapes_are_outlined_in_2d() -> void:
	begin_watched(true)
	var plank := with(RectangleShape2D.new(), {size = Vector2(40, 10)})
	await expect_of(solid(plank, {position = Vector2(100, 0), rotation = PI / 2}), 4, Rect2(95, -20, 10, 40))
	await expect_of(solid(CircleShape2D.new()), 16, Rect2(-10, -10, 20, 20))
	await expect_of(solid(CapsuleShape2D.new()), 18, Rect2(-10, -15, 20, 30))
	await expect_of(solid(SegmentShape2D.new()), 1, Rect2(0, 0, 0, 10))
	var corners := PackedVector2Array([Vector2(0, 0), Vector2(8, 0), Vector2(0, 6)])
	await expect_of(add(CollisionPolygon2D.new(), {polygon = corners}, solid(null)), 3, Rect2(0, 0, 8, 6))
	solid(plank, {collision_layer = 0})
	solid(plank).get_child(0).disabled = true
	for body: Node in [Area2D.new(), CharacterBody2D.new(), AnimatableBody2D.new()]:
		solid(plank, {}, body)
	await expect_lines(0)


func test_static_shapes_are_outlined_from_above_in_3d() -> void:
	begin_watched(false)
	var wall := with(BoxShape3D.new(), {size = Vector3(4, 2, 1)})
	var turned := {position = Vector3(10, 0, 0), rotation = Vector3(0, PI / 2, 0)}
	await expect_of(solid(wall, turned), 4, Rect2(9.5, -2, 1, 4))
	for shape: Shape3D in [SphereShape3D.new(), CylinderShape3D.new(), CapsuleShape3D.new()]:
		await expect_of(solid(shape), 16, Rect2(-0.5, -0.5, 1, 1))
	await expect_of(solid(BoxMesh.new().create_trimesh_shape(), turned), 4, Rect2(9.5, -0.5, 1, 1))
	await expect_of(add(CSGBox3D.new(), {use_collision = true}), 4, Rect2(-0.5, -0.5, 1, 1))
	var dart := PackedVector2Array([Vector2(0, 0), Vector2(4, 0), Vector2(1, 1), Vector2(0, 4)])
	var lying := {polygon = dart, rotation = Vector3(PI / 2, 0, 0)}
	await expect_of(add(CollisionPolygon3D.new(), lying, solid(null)), 4, Rect2(0, 0, 4, 4))
	solid(WorldBoundaryShape3D.new())
	solid(wall, {}, CharacterBody3D.new())
	add(CSGBox3D.new())
	await expect_lines(0)


func test_a_block_of_tiles_has_one_outline() -> void:
	begin_watched(true)
	var layer := tiles([Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	for index: int in 30:
		layer.set_cell(Vector2i(index % 10, index % 3), 0, Vector2i.ZERO)
	await expect_of(layer, 4, Rect2(0, 0, 160, 48))
	layer = tiles([Vector2(-8, -8), Vector2(0, -8), Vector2(-8, -4)])
	var turned := TileSetAtlasSource.TRANSFORM_TRANSPOSE | TileSetAtlasSource.TRANSFORM_FLIP_H
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO, turned)
	layer.set_cell(Vector2i.ONE, 7, Vector2i.ZERO)
	await expect_lines(3, Rect2(12, 0, 4, 8))


func test_a_wall_of_grid_cells_has_one_outline() -> void:
	begin_watched(false)
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [with(BoxShape3D.new(), {size = Vector3(2, 2, 2)}), Transform3D.IDENTITY])
	var grid: GridMap = add(GridMap.new(), {mesh_library = library})
	for index: int in 10:
		grid.set_cell_item(Vector3i(index % 5, index % 2, 0), 0)
	await expect_lines(4, Rect2(0, 0, 10, 2))


func test_a_navigation_region_has_its_outer_edges_once_it_has_a_mesh() -> void:
	for is_2d: bool in [true, false]:
		begin_watched(is_2d)
		var region := add(NavigationRegion2D.new() if is_2d else NavigationRegion3D.new())
		await expect_lines(0)
		var mesh: Resource = NavigationPolygon.new() if is_2d else NavigationMesh.new()
		var corners: Array[Vector2] = [Vector2(0, 0), Vector2(8, 0), Vector2(8, 6), Vector2(0, 6)]
		mesh.vertices = corners if is_2d else corners.map(func(at: Vector2) -> Vector3: return Vector3(at.x, 0, at.y))
		mesh.add_polygon([0, 1, 2])
		mesh.add_polygon([0, 2, 3])
		region.set("navigation_polygon" if is_2d else "navigation_mesh", mesh)
		await expect_of(region, 4, Rect2(0, 0, 8, 6))
		world.free()


func test_the_level_is_traced_only_while_it_is_wanted() -> void:
	begin(ASSET, true)
	spawn("Ann", {brain = "idler"})
	var wall := solid(RectangleShape2D.new())
	await expect_lines(0)
	var path := ProjectSettings.globalize_path("user://level.wlog")
	world.debugger.record(path, 8)
	await expect_lines(4, Rect2(-10, -10, 20, 20))
	wall.position.x = 10
	await expect_lines(4, Rect2(-10, -10, 20, 20))
	world.retrace(wall)
	await expect_lines(4, Rect2(0, -10, 20, 20))
	check.that(world.reload() and world.restore_state(world.save_state()))
	await expect_lines(4, Rect2(0, -10, 20, 20))
	world.maps_level = false
	await expect_lines(0)
	world.maps_level = true
	await expect_lines(4, Rect2(0, -10, 20, 20))
	play()
	world.debugger.stop_recording()
	await expect_lines(0)
	check.that(wily(["replay", path]).begins_with("identical"))


func test_a_game_gives_lines_of_its_own() -> void:
	begin(ASSET, true)
	check.that(world.set_level_lines("river", PackedVector2Array([Vector2(1, 2), Vector2(3, 4)])))
	check.that(not world.set_level_lines("river", [Vector2.ZERO]))
	check.error("each line has two ends")
	check.that(not world.set_level_lines("river", [Vector3.ZERO, Vector3.ONE]))
	check.error("is a Vector2")
	await expect_lines(1, Rect2(1, 2, 2, 2))
	check.that(world.set_level_lines("river", []))
	await expect_lines(0)


func test_too_many_lines_give_one_warning() -> void:
	begin_watched(true)
	var ends := PackedVector2Array()
	ends.resize(2 * 65531)
	world.set_level_lines("clutter", ends)
	for index: int in 3:
		solid(RectangleShape2D.new())
		await frames(2)
	check.error("more than 65536 lines")
	check.no_errors()
	await expect_lines(65535, Rect2(-10, -10, 20, 20))
