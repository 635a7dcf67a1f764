extends RefCounted
## The outlines of what stands still in a 2D level.

const CIRCLE_CORNERS := 16


static func can_trace(node: Node) -> bool:
	if node is CollisionShape2D or node is CollisionPolygon2D:
		return node.get_parent() is StaticBody2D and node.get_parent() is not AnimatableBody2D
	return node is TileMapLayer or node is NavigationRegion2D


## Both ends of each line, in global coordinates.
static func trace(node: Node2D) -> PackedVector2Array:
	var outline := WilyOutline.new()
	var segments := PackedVector2Array()
	if node is TileMapLayer:
		_add_tiles(outline, node)
	elif node is NavigationRegion2D:
		_add_region(outline, node)
	elif node.disabled or node.get_parent().collision_layer == 0:
		return []
	elif node is CollisionPolygon2D:
		outline.add_polygon_2d(node.polygon)
	elif node.shape is SegmentShape2D:
		segments = [node.shape.a, node.shape.b]
	elif node.shape is ConcavePolygonShape2D:
		segments = node.shape.segments
	else:
		outline.add_polygon_2d(_corners_of(node.shape))
	return node.global_transform * (outline.get_lines_2d() + segments)


static func _corners_of(shape: Shape2D) -> PackedVector2Array:
	if shape is ConvexPolygonShape2D:
		return shape.points
	if shape is RectangleShape2D:
		var half: Vector2 = shape.size / 2
		return [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
	var corners := PackedVector2Array()
	if shape is CircleShape2D or shape is CapsuleShape2D:
		var reach: float = shape.height / 2 - shape.radius if shape is CapsuleShape2D else 0.0
		for side: int in [1, -1]:
			for step: int in (CIRCLE_CORNERS >> 1) + 1:
				var on_rim: Vector2 = Vector2.from_angle(TAU * step / CIRCLE_CORNERS) * shape.radius
				corners.append((on_rim + Vector2(0, reach)) * side)
	return corners


static func _add_region(outline: WilyOutline, region: NavigationRegion2D) -> void:
	var mesh := region.navigation_polygon
	if mesh == null or not region.enabled:
		return
	var vertices := mesh.get_vertices()
	for index: int in mesh.get_polygon_count():
		outline.add_polygon_2d(Array(mesh.get_polygon(index)).map(vertices.get))


static func _add_tiles(outline: WilyOutline, layer: TileMapLayer) -> void:
	if layer.tile_set == null or not (layer.enabled and layer.collision_enabled):
		return
	var known: Dictionary[TileData, Array] = {}
	for cell: Vector2i in layer.get_used_cells():
		var tile := _tile_at(layer, cell)
		if tile and not known.has(tile):
			known[tile] = _polygons_of(tile, layer.tile_set)
		if tile:
			for polygon: PackedVector2Array in known[tile]:
				outline.add_polygon_2d(_place_of(layer, cell) * polygon)


## Null for a scene, and for a tile that the set no longer has, of which the layer's own call would complain.
static func _tile_at(layer: TileMapLayer, cell: Vector2i) -> TileData:
	var id := layer.get_cell_source_id(cell)
	var atlas := layer.tile_set.get_source(id) as TileSetAtlasSource if layer.tile_set.has_source(id) else null
	var coords := layer.get_cell_atlas_coords(cell)
	var alternative := layer.get_cell_alternative_tile(cell)
	if atlas and atlas.has_tile(coords) and atlas.has_alternative_tile(coords, alternative):
		return atlas.get_tile_data(coords, alternative)
	return null


## Of its first physics layer that has any, since the same polygon twice would have no outer edge.
static func _polygons_of(tile: TileData, tile_set: TileSet) -> Array[PackedVector2Array]:
	var polygons: Array[PackedVector2Array] = []
	for physics: int in tile_set.get_physics_layers_count():
		if polygons.is_empty() and tile_set.get_physics_layer_collision_layer(physics) != 0:
			for index: int in tile.get_collision_polygons_count(physics):
				polygons.append(tile.get_collision_polygon_points(physics, index))
	return polygons


static func _place_of(layer: TileMapLayer, cell: Vector2i) -> Transform2D:
	var flip := Vector2(-1 if layer.is_cell_flipped_h(cell) else 1, -1 if layer.is_cell_flipped_v(cell) else 1)
	if layer.is_cell_transposed(cell):
		return Transform2D(Vector2(0, flip.y), Vector2(flip.x, 0), layer.map_to_local(cell))
	return Transform2D(Vector2(flip.x, 0), Vector2(0, flip.y), layer.map_to_local(cell))
