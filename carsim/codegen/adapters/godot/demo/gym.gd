extends Node3D
## Builds the exported gym: the visible mesh, a static body for each surface, and the props.

const Ground := preload("../addons/carsim/ground.gd")
const Model := preload("../addons/carsim/model.gd")

var spawns: Array = []
var lost_below_m := -INF

var _props: Array[RigidBody3D] = []
var _prop_entries: Array = []


static func vector(numbers: Variant) -> Vector3:
	var parts := PackedFloat64Array(numbers as Array)
	return Vector3(parts[0], parts[1], parts[2])


func _ready() -> void:
	var facts: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://demo/gym.json"))
	spawns = facts.spawns
	lost_below_m = facts.lost_below_m
	_prop_entries = facts.props
	var gravity := PhysicsServer3D.AREA_PARAM_GRAVITY
	PhysicsServer3D.area_set_param(get_world_3d().space, gravity, facts.gravity_mps2)
	var seen := Model.load_scene("res://demo/gym.glb")
	add_child(seen)
	_add_ground(facts)
	_add_props(facts, seen)


func reset_props() -> void:
	for index in _props.size():
		var entry: Dictionary = _prop_entries[index]
		var turn := PackedFloat64Array(entry.rotation as Array)
		var facing := Basis(Quaternion(turn[0], turn[1], turn[2], turn[3]).normalized())
		var body := _props[index]
		body.transform = Transform3D(facing, vector(entry.position))
		body.force_update_transform()
		body.linear_velocity = Vector3.ZERO
		body.angular_velocity = Vector3.ZERO
		body.sleeping = entry.asleep
		body.reset_physics_interpolation()


func _add_ground(facts: Dictionary) -> void:
	var solid := Model.load_scene("res://demo/gym_collision.glb")
	for part: MeshInstance3D in solid.find_children("surface_*", "MeshInstance3D", true, false):
		var body := StaticBody3D.new()
		body.name = part.name
		# A name such as "ice" would also work. A dictionary carries the gym's own friction values.
		body.set_meta(&"surface", facts.surfaces[part.name.get_slice("_", 1).to_int()])
		_add_body(body, Ground.smooth_shape(part.mesh))
	solid.free()


func _add_props(facts: Dictionary, seen: Node) -> void:
	var shapes: Array[Shape3D] = []
	for entry: Dictionary in facts.shapes:
		shapes.append(_shape(entry))
	var looks := {}
	for look in seen.find_children("prop_*", "MeshInstance3D", true, false):
		looks[look.name] = look
	for entry: Dictionary in _prop_entries:
		var body := RigidBody3D.new()
		body.name = entry.node
		body.mass = entry.mass_kg
		body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
		body.physics_material_override = PhysicsMaterial.new()
		body.physics_material_override.friction = entry.friction
		body.physics_material_override.bounce = entry.bounce
		body.position = vector(entry.position)
		_add_body(body, shapes[entry.shape])
		var look: Node3D = looks[body.name]
		look.owner = null
		look.reparent(body, false)
		look.transform = Transform3D.IDENTITY
		_props.append(body)
	reset_props()


static func _shape(entry: Dictionary) -> Shape3D:
	if "radius_m" in entry:
		var ball := SphereShape3D.new()
		ball.radius = entry.radius_m
		return ball
	var points := PackedVector3Array()
	for point: Array in entry.points:
		points.append(vector(point))
	var hull := ConvexPolygonShape3D.new()
	hull.points = points
	return hull


func _add_body(body: PhysicsBody3D, shape: Shape3D) -> void:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	add_child(body)
