extends RefCounted
## The outlines, from above, of what stands still in a 3D level.
##
## Grid maps and CSG are known by their classes' names, since a build of Godot may lack them.

const CIRCLE_CORNERS := 16


static func can_trace(node: Node) -> bool:
	if node is CollisionShape3D or node is CollisionPolygon3D:
		return node.get_parent() is StaticBody3D and node.get_parent() is not AnimatableBody3D
	return node is NavigationRegion3D or node.is_class("GridMap") or node.is_class("CSGShape3D")


## Both ends of each line, in global coordinates.
static func trace(node: Node3D) -> PackedVector3Array:
	var outline := WilyOutline.new()
	if node is NavigationRegion3D:
		_add_region(outline, node)
	elif node.is_class("GridMap"):
		_add_cells(outline, node)
	elif node.is_class("CSGShape3D"):
		if node.is_root_shape() and node.use_collision and node.collision_layer != 0:
			_add_shape(outline, node.bake_collision_shape(), node.global_transform)
	elif node.disabled or node.get_parent().collision_layer == 0:
		return []
	elif node is CollisionPolygon3D:
		_add_prism(outline, node)
	else:
		_add_shape(outline, node.shape, node.global_transform)
	return outline.get_lines_3d()


static func _add_region(outline: WilyOutline, region: NavigationRegion3D) -> void:
	var mesh := region.navigation_mesh
	if mesh == null or not region.enabled:
		return
	var vertices := region.global_transform * mesh.get_vertices()
	for index: int in mesh.get_polygon_count():
		outline.add_polygon_3d(Array(mesh.get_polygon(index)).map(vertices.get))


static func _add_cells(outline: WilyOutline, grid: Node3D) -> void:
	var library: MeshLibrary = grid.mesh_library
	if library == null or grid.collision_layer == 0:
		return
	for item: int in library.get_item_list():
		# Each shape is followed by its transform.
		var shapes := library.get_item_shapes(item)
		for cell: Vector3i in grid.get_used_cells_by_item(item):
			var place := Transform3D(grid.get_cell_item_basis(cell) * grid.cell_scale, grid.map_to_local(cell))
			for index: int in range(0, shapes.size(), 2):
				_add_shape(outline, shapes[index], grid.global_transform * place * shapes[index + 1])


static func _add_prism(outline: WilyOutline, prism: CollisionPolygon3D) -> void:
	var corners := prism.polygon
	var half := Vector3(0, 0, prism.depth / 2)
	var front := PackedVector3Array()
	var sides := PackedVector3Array()
	for index: int in corners.size():
		var from := Vector3(corners[index - 1].x, corners[index - 1].y, 0)
		var to := Vector3(corners[index].x, corners[index].y, 0)
		front.append(to + half)
		sides.append_array([from + half, to + half, to - half, from + half, to - half, from - half])
	# Lying flat, it shows its own polygon, which need not be convex.
	if absf(prism.global_basis.z.normalized().y) > 0.9:
		outline.add_polygon_3d(prism.global_transform * front)
	else:
		_add_hull(outline, prism.global_transform * sides)


static func _add_shape(outline: WilyOutline, shape: Shape3D, place: Transform3D) -> void:
	if shape is ConcavePolygonShape3D:
		outline.add_faces(place * (shape as ConcavePolygonShape3D).get_faces())
	else:
		_add_hull(outline, place * _points_of(shape))


## It is put at the height of the top, so that only neighbours of one height lose the edge between them.
static func _add_hull(outline: WilyOutline, points: PackedVector3Array) -> void:
	var from_above := PackedVector2Array()
	var top := -INF
	for point: Vector3 in points:
		from_above.append(Vector2(point.x, point.z))
		top = maxf(top, point.y)
	var corners := PackedVector3Array()
	for corner: Vector2 in Geometry2D.convex_hull(from_above):
		corners.append(Vector3(corner.x, top, corner.y))
	outline.add_polygon_3d(corners)


## A height map and a world boundary have none.
static func _points_of(shape: Shape3D) -> PackedVector3Array:
	if shape is ConvexPolygonShape3D:
		return shape.points
	var points := PackedVector3Array()
	if shape is BoxShape3D:
		for corner: int in 8:
			points.append(AABB(-shape.size / 2, shape.size).get_endpoint(corner))
	elif shape is CylinderShape3D or shape is CapsuleShape3D or shape is SphereShape3D:
		var radius: float = shape.radius
		var tip: float = radius if shape is SphereShape3D else shape.height / 2
		var rim := tip if shape is CylinderShape3D else tip - radius
		for step: int in CIRCLE_CORNERS:
			var at := Vector2.from_angle(TAU * step / CIRCLE_CORNERS) * radius
			points.append_array([Vector3(at.x, rim, at.y), Vector3(at.x, -rim, at.y)])
			if shape is not CylinderShape3D:
				var height := at.y + signf(at.y) * rim
				points.append_array([Vector3(at.x, height, 0), Vector3(0, height, at.x)])
	return points
