@tool
class_name WilyAgent3D
extends WilyAgent
## A [WilyAgent] for a [Node3D], which faces along its negative Z.

## What blocks its sight.
@export_flags_3d_physics var sight_mask := 1
## Above its body's origin. It looks from there, and is seen there.
@export_range(0, 3, 0.01, "or_greater", "suffix:m") var eye_height := 1.5


func has_clear_line(from: Variant, to: Variant, target: Node) -> bool:
	var other := home.dispatcher.agent_of(target) as WilyAgent3D
	var head := Vector3.UP * (other.eye_height if other else eye_height)
	var ray := PhysicsRayQueryParameters3D.create(from + Vector3.UP * eye_height, to + head, sight_mask)
	var ends := [body, target].filter(func(end: Node) -> bool: return end is CollisionObject3D)
	ray.exclude = ends.map(func(end: CollisionObject3D) -> RID: return end.get_rid())
	return (body as Node3D).get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func is_2d() -> bool:
	return false
