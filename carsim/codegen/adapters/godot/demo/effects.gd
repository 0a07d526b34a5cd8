extends Node3D
## Skid marks, smoke and the boost's flame, for its parent. It shows how to read the wheels.

const Car := preload("../addons/carsim/car.gd")
const MAX_MARKS := 2000
const LIFT_M := 0.04
const SLIDING_MPS := Vector2(2.0, 7.0)
## The colours of a sliding tire's marks and smoke, on each kind of surface.
const LOOKS := {
	"asphalt": [Color(0.05, 0.05, 0.07, 0.6), Color(0.97, 0.95, 0.95, 0.4)],
	"dirt": [Color(0.33, 0.19, 0.11, 0.6), Color(0.9, 0.7, 0.49, 0.45)],
	"sand": [Color(0.55, 0.43, 0.25, 0.6), Color(0.95, 0.85, 0.62, 0.45)],
	"grass": [Color(0.18, 0.26, 0.1, 0.6), Color(0.6, 0.68, 0.4, 0.35)],
	"ice": [Color(1.0, 1.0, 1.0, 0.6), Color(0.92, 0.98, 1.0, 0.45)],
}

var _marks := MultiMesh.new()
var _mark_count := 0
var _mark_ends: Array[Vector3] = [Vector3.INF, Vector3.INF, Vector3.INF, Vector3.INF]
var _smokes: Array[CPUParticles3D] = []
var _flame: CPUParticles3D

@onready var _car: Car = get_parent()


func _ready() -> void:
	var strip := PlaneMesh.new()
	strip.size = Vector2.ONE
	strip.material = _material()
	_marks.transform_format = MultiMesh.TRANSFORM_3D
	_marks.use_colors = true
	_marks.mesh = strip
	_marks.instance_count = MAX_MARKS
	_marks.visible_instance_count = 0
	_marks.custom_aabb = AABB(-1e4 * Vector3.ONE, 2e4 * Vector3.ONE)
	var marks := MultiMeshInstance3D.new()
	marks.multimesh = _marks
	marks.top_level = true
	marks.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	marks.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(marks)
	for index in 4:
		_smokes.append(_add_puffs(0.7, 0.5, 2.2))
	_flame = _add_puffs(0.16, 0.8, 0.15)
	_flame.local_coords = true
	_flame.direction = Vector3.MODEL_REAR
	_flame.spread = 5.0
	_flame.color = Color(1.0, 0.45, 0.12, 0.5)
	var fire := _flame.mesh.surface_get_material(0) as StandardMaterial3D
	fire.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	_car.placed.connect(func() -> void: _mark_ends.fill(Vector3.INF))


func _physics_process(_delta: float) -> void:
	var hull := _car.rig.model.hull
	_flame.emitting = _car.rig.car.boosting > 0.0 or _car.rig.car.burst_s > 0.0
	_flame.position = Car.Core.to_y_up(hull.box_centre) - Vector3(0.0, 0.0, hull.box_half.x)
	_flame.initial_velocity_min = 3.0 * hull.box_half.x
	_flame.initial_velocity_max = 5.0 * hull.box_half.x
	for index in 4:
		var wheel := _car.rig.car.wheels[index]
		var slide := smoothstep(SLIDING_MPS.x, SLIDING_MPS.y, absf(wheel.slip_mps))
		var look: Array = LOOKS.get(_car.wheel_surface_kind(index), LOOKS.asphalt)
		_smokes[index].emitting = wheel.contact and slide > 0.3
		if not wheel.contact or slide == 0.0:
			_mark_ends[index] = Vector3.INF
			continue
		var normal := Car.Core.to_y_up(wheel.normal)
		var point := Car.Core.to_y_up(wheel.point) + normal * LIFT_M
		var color: Color = look[0]
		_smokes[index].global_position = point + normal * hull.rounding_m
		_smokes[index].color = look[1]
		_extend_mark(index, point, normal, Color(color, color.a * slide))


func _extend_mark(index: int, point: Vector3, normal: Vector3, color: Color) -> void:
	var width_m := _car.rig.model.wheels[index].width_m
	var along := point - _mark_ends[index]
	if along.length() < width_m:
		return
	if along.is_finite():
		var axes := Basis(normal.cross(along).normalized() * width_m, normal, along)
		_marks.set_instance_transform(_mark_count % MAX_MARKS, Transform3D(axes, point - along / 2))
		_marks.set_instance_color(_mark_count % MAX_MARKS, color)
		_mark_count += 1
		_marks.visible_instance_count = mini(_mark_count, MAX_MARKS)
	_mark_ends[index] = point


## Sizes are multiples of the car's half width.
func _add_puffs(seconds: float, first_size: float, last_size: float) -> CPUParticles3D:
	var fade := Gradient.new()
	fade.colors = PackedColorArray([Color.WHITE, Color(1.0, 1.0, 1.0, 0.0)])
	var blob := GradientTexture2D.new()
	blob.gradient = fade
	blob.fill = GradientTexture2D.FILL_RADIAL
	blob.fill_from = Vector2(0.5, 0.5)
	blob.fill_to = Vector2(0.5, 0.0)
	var material := _material()
	material.albedo_texture = blob
	material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	material.billboard_keep_scale = true
	var quad := QuadMesh.new()
	quad.size = Vector2.ONE * _car.rig.model.hull.box_half.y
	quad.material = material
	var puffs := CPUParticles3D.new()
	puffs.mesh = quad
	puffs.emitting = false
	puffs.amount = 40
	puffs.lifetime = seconds
	puffs.color_ramp = fade
	puffs.gravity = Vector3.ZERO
	puffs.direction = Vector3.UP
	puffs.initial_velocity_max = 2.0 * quad.size.x
	puffs.scale_amount_curve = Curve.new()
	puffs.scale_amount_curve.max_value = maxf(first_size, last_size)
	puffs.scale_amount_curve.add_point(Vector2(0.0, first_size))
	puffs.scale_amount_curve.add_point(Vector2(1.0, last_size))
	puffs.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(puffs)
	return puffs


static func _material() -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	return material
