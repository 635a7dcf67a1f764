@tool
class_name WilyAgent2D
extends WilyAgent
## A [WilyAgent] for a [Node2D], which faces along its X.

## What blocks its sight.
@export_flags_2d_physics var sight_mask := 1


func has_clear_line(from: Variant, to: Variant, target: Node) -> bool:
	var ray := PhysicsRayQueryParameters2D.create(from, to, sight_mask)
	var ends := [body, target].filter(func(end: Node) -> bool: return end is CollisionObject2D)
	ray.exclude = ends.map(func(end: CollisionObject2D) -> RID: return end.get_rid())
	return (body as Node2D).get_world_2d().direct_space_state.intersect_ray(ray).is_empty()


func is_2d() -> bool:
	return true
