@tool
extends RefCounted
## The car's hull as one convex shape.
##
## Separate spheres would be rounder, but Godot Physics brakes a small shape that moves fast
## toward the ground, as in a loop.

const Core := preload("core.gd")


## The outermost point of the hull's spheres in each of 26 directions.
static func corners(hull: Core.CarsimHull) -> PackedVector3Array:
	var points := PackedVector3Array()
	for x: int in [-1, 0, 1]:
		for y: int in [-1, 0, 1]:
			for z: int in [-1, 0, 1]:
				if x or y or z:
					points.append_array(_furthest(hull, Vector3(x, y, z).normalized()))
	return points


static func _furthest(hull: Core.CarsimHull, direction: Vector3) -> PackedVector3Array:
	var reach_m := -INF
	for sphere: Core.CarsimSphere in hull.spheres:
		reach_m = maxf(reach_m, sphere.centre.dot(direction))
	var points := PackedVector3Array()
	for sphere: Core.CarsimSphere in hull.spheres:
		if sphere.centre.dot(direction) > reach_m - 0.01 * sphere.radius_m:
			points.append(Core.to_y_up(sphere.centre + direction * sphere.radius_m))
	return points
