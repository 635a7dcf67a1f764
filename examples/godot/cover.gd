extends Marker3D
## A place behind a barricade. As a candidate of the list `covers`, its properties give that list's fields.

## Where a soldier steps out to shoot.
var edge: Vector3:
	get:
		return to_global(Vector3(2.5, 0, 0))
