@tool
class_name CarsimGround
extends RefCounted
## Casts one car's rays in Godot's world, and reports the ground's position, surface and velocity.

const Core := preload("core.gd")
const META := &"surface"
const NORMALS_META := &"corner_normals"
const FIGURES: Array[String] = ["grip", "traction", "rolling"]

## For each surface that the car has driven on, the built-in surface that it is based on.
var kinds: Array[String] = []
## The names of those surfaces.
var names: Array[String] = []

var _rig: Core.CarsimRig
var _space: PhysicsDirectSpaceState3D
var _query := PhysicsRayQueryParameters3D.new()
var _indices := {}
# Most rays of a step hit the same shape, so its data is cached for the step.
var _collider := 0
var _shape := 0
var _surface := 0
var _mass_kg := 0.0
var _motion: PhysicsDirectBodyState3D
var _corners := PackedVector3Array()
var _normals := PackedVector3Array()
var _shape_pose := Transform3D.IDENTITY


func _init(rig: Core.CarsimRig) -> void:
	_rig = rig
	_index_of("asphalt")


## Makes a collision shape on which wheels use the mesh's smooth normals instead of its flat faces.
##
## With Jolt, turn on the setting physics/jolt_physics_3d/queries/enable_ray_cast_face_index.
static func smooth_shape(mesh: Mesh) -> ConcavePolygonShape3D:
	var corners := PackedVector3Array()
	var normals := PackedVector3Array()
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var given: Variant = arrays[Mesh.ARRAY_NORMAL]
		var indices: Variant = arrays[Mesh.ARRAY_INDEX]
		for index: int in indices if indices else range(points.size()):
			var normal: Vector3 = given[index] if given else Vector3.ZERO
			corners.append(points[index])
			normals.append(normal)
	return triangle_shape(corners, normals)


## Like [method smooth_shape], from three clockwise corners per triangle and a normal per corner.
static func triangle_shape(
	corners: PackedVector3Array, normals: PackedVector3Array
) -> ConcavePolygonShape3D:
	var shape := ConcavePolygonShape3D.new()
	shape.backface_collision = true
	shape.set_faces(corners)
	shape.set_meta(NORMALS_META, normals)
	return shape


## Call it before each step's rays.
func begin(car: RigidBody3D, space: PhysicsDirectSpaceState3D) -> void:
	_space = space
	_collider = 0
	_query.collision_mask = car.collision_mask
	var ignored: Array[RID] = [car.get_rid()]
	for body in car.get_collision_exceptions():
		if body:
			ignored.append(body.get_rid())
	_query.exclude = ignored


## The result of [method PhysicsDirectSpaceState3D.intersect_ray], ignoring the car itself.
func ray(from: Vector3, to: Vector3) -> Dictionary:
	_query.from = from
	_query.to = to
	return _space.intersect_ray(_query)


func answer(probe: Core.CarsimProbe) -> void:
	var start := probe.start
	var end := probe.end
	_query.from = Vector3(start.y, start.z, start.x)
	_query.to = Vector3(end.y, end.z, end.x)
	var hit := _space.intersect_ray(_query)
	probe.hit = not hit.is_empty()
	if not probe.hit:
		return
	if hit.collider_id != _collider or hit.shape != _shape:
		_look_at(hit)
	var point: Vector3 = hit.position
	var normal: Vector3 = hit.normal
	if _normals:
		var face: int = hit.face_index
		normal = _smoothed(normal, point, 3 * face)
	probe.point = Vector3(point.z, point.x, point.y)
	probe.normal = Vector3(normal.z, normal.x, normal.y)
	probe.surface = _surface
	probe.mass_kg = _mass_kg
	probe.collider = _collider
	probe.velocity = Vector3.ZERO
	if _motion:
		var arm := point - _motion.transform.origin
		probe.velocity = Core.from_y_up(_motion.get_velocity_at_local_position(arm))


## Applies the wheels' forces to the dynamic bodies under them.
func push() -> void:
	for wheel: Core.CarsimWheelPush in _rig.pushes:
		if wheel.mass_kg > 0.0:
			var body := instance_from_id(wheel.collider) as RigidBody3D
			var arm := Core.to_y_up(wheel.point) - body.global_position
			# Use a force, not an impulse: Godot Physics treats a new body as 1 kg until its first
			# step.
			body.apply_force(Core.to_y_up(wheel.impulse_ns) / _rig.host.dt, arm)


func _look_at(hit: Dictionary) -> void:
	var node: Node = hit.collider as Node
	var rid: RID = hit.rid
	_collider = hit.collider_id
	_shape = hit.shape
	var loose := node as RigidBody3D
	_mass_kg = loose.mass if loose and not loose.freeze else 0.0
	_motion = PhysicsServer3D.body_get_direct_state(rid) if _may_move(node) else null
	var body := node as CollisionObject3D
	_normals = PackedVector3Array()
	if body:
		var owner_id := body.shape_find_owner(_shape)
		var holder := body.shape_owner_get_owner(owner_id) as Node
		node = holder if holder else node
		var mesh := body.shape_owner_get_shape(owner_id, 0) as ConcavePolygonShape3D
		if mesh and mesh.has_meta(NORMALS_META):
			_corners = mesh.get_faces()
			_normals = mesh.get_meta(NORMALS_META)
			_shape_pose = body.global_transform * body.shape_owner_get_transform(owner_id)
	_surface = _index_of(_marking(node))


## Blends the normals of the triangle that begins at [param first], if it is part of a curve.
func _smoothed(facing: Vector3, point: Vector3, first: int) -> Vector3:
	if first < 0 or first + 2 >= mini(_normals.size(), _corners.size()):
		return facing
	var a := _normals[first]
	var b := _normals[first + 1]
	var c := _normals[first + 2]
	if a == b and b == c:
		return facing
	var inverse := _shape_pose.affine_inverse()
	var shares := Geometry3D.get_triangle_barycentric_coords(
		inverse * point, _corners[first], _corners[first + 1], _corners[first + 2]
	)
	var normal := ((a * shares.x + b * shares.y + c * shares.z) * inverse.basis).normalized()
	return normal * signf(normal.dot(facing)) if normal else facing


static func _may_move(node: Node) -> bool:
	var fixed := node as StaticBody3D
	if fixed and fixed is not AnimatableBody3D:
		return not (
			fixed.constant_linear_velocity.is_zero_approx()
			and fixed.constant_angular_velocity.is_zero_approx()
		)
	return node is PhysicsBody3D


## Finds the nearest surface metadata, from the shape up through its parents. Blender's custom
## properties are imported as "extras".
static func _marking(node: Node) -> Variant:
	while node:
		if node.has_meta(META):
			return node.get_meta(META)
		if node.has_meta(&"extras"):
			var extras: Variant = node.get_meta(&"extras")
			if extras is Dictionary and META in extras:
				return extras[META]
		node = node.get_parent()
	return "asphalt"


func _index_of(marking: Variant) -> int:
	if marking not in _indices:
		var given := {"like": str(marking)}
		if marking is Dictionary:
			given = marking
			marking = given.duplicate()
		_indices[marking] = _add_surface(given)
	return _indices[marking]


func _add_surface(given: Dictionary) -> int:
	var like := str(given.get("like", "asphalt")).strip_edges().to_lower()
	var surface := {}
	for built_in: Dictionary in Core.BUILT_IN_SURFACES:
		if built_in.name == like:
			surface = built_in.duplicate()
	var problem := _problem(given) if surface else 'there is no surface "%s"' % like
	if problem:
		push_warning("carsim: %s. The car treats it as asphalt." % problem)
		return 0
	var kind: int = surface.like
	surface.merge(given, true)
	var grip: float = surface.grip
	var traction: float = surface.traction
	var rolling: float = surface.rolling
	var boost: bool = surface.boost
	var index := kinds.size()
	Core.set_surface(_rig, index, kind, grip, traction, rolling, boost)
	kinds.append(Core.SURFACE_KINDS[kind])
	names.append(str(surface.name))
	return index


func _problem(given: Dictionary) -> String:
	if kinds.size() == Core.MAX_SURFACES:
		return "a car knows at most %d different surfaces" % Core.MAX_SURFACES
	for key: Variant in given:
		var value: Variant = given[key]
		if str(key) in FIGURES:
			if not (value is float or value is int) or not (value >= 0 and value <= 100):
				return "a surface's \"%s\" must be a number from 0 to 100" % key
		elif str(key) == "boost":
			if value is not bool:
				return "a surface's \"boost\" must be true or false"
		elif str(key) not in ["name", "like"]:
			return 'a surface has no "%s"' % key
	return ""
