@tool
@icon("icon.svg")
class_name CarsimCar
extends "res://addons/carsim/parameters.gd"
## A car that drives as it was tuned in carsim.
##
## Set its controls from any script. Its nose points along +z, and its origin is its centre of mass.
## If you put it on the ground, it starts at its ride height. Godot handles its collisions.

## The car has landed after [param air_s] seconds, hitting the ground at [param impact_mps].
signal landed(air_s: float, impact_mps: float)
signal drift_started
signal drift_ended
## Forward gears count from 1, and -1 is reverse.
signal shifted(new_gear: int)
## The car has jumped, or has hopped into a held drift.
signal jumped
## [method place] has teleported the car.
signal placed

const Ground := preload("ground.gd")
## Nodes with these names, anywhere below the car, are animated as its wheels.
const WHEEL_NAMES: Array[String] = [
	"wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right"
]
## Some ground, such as CSG, becomes solid a frame or two after it enters the scene.
const SETTLING_STEPS := 3

@export_group("Controls")
## Negative reverses.
@export_range(-1.0, 1.0) var throttle := 0.0
@export_range(0.0, 1.0) var brake := 0.0
## A tap in a turn starts a drift.
@export_range(0.0, 1.0) var handbrake := 0.0
## +1 is right.
@export_range(-1.0, 1.0) var steer := 0.0
## +1 rolls to the right.
@export_range(-1.0, 1.0) var air_roll := 0.0
## +1 lowers the nose.
@export_range(-1.0, 1.0) var air_pitch := 0.0
## +1 turns left.
@export_range(-1.0, 1.0) var air_yaw := 0.0
## Has an effect only if the tune has boost.
@export_range(0.0, 1.0) var boost := 0.0
## Has an effect only if the tune has a jump.
@export_range(0.0, 1.0) var jump := 0.0

var speed_mps: float:
	get:
		return rig.car.speed_mps
## The forward speed, relative to the ground. It is negative in reverse.
var forward_mps: float:
	get:
		return rig.car.forward_mps
## The slip angle, from the nose to the direction of travel. Positive is left.
var slip_deg: float:
	get:
		return rig.car.slip_deg
var rpm: float:
	get:
		return rig.car.rpm
var gear: int:
	get:
		return rig.car.gear
## How many wheels touch the ground.
var grounded: int:
	get:
		return rig.car.grounded
var drifting: bool:
	get:
		return rig.car.drifting
## How full the boost tank is, from 0 to 1.
var boost_left: float:
	get:
		return rig.car.boost_left
## The wheel nodes, in the order of [constant WHEEL_NAMES]. Any of them may be null.
var wheel_nodes: Array[Node3D] = [null, null, null, null]

var _ground := Ground.new(rig)
var _settling_steps := SETTLING_STEPS
var _has_stepped := false
var _expected_position := Vector3.INF


func _init() -> void:
	super()
	center_of_mass_mode = CENTER_OF_MASS_MODE_CUSTOM
	linear_damp_mode = DAMP_MODE_REPLACE
	angular_damp_mode = DAMP_MODE_REPLACE
	can_sleep = false
	continuous_cd = true
	max_contacts_reported = 4
	process_physics_priority = 100  # after the scripts that set the controls


# A script that extends this one can have its own _ready and _physics_process, with no super().
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == NOTIFICATION_READY:
		find_wheels()
		set_physics_process(true)
	elif what == NOTIFICATION_PHYSICS_PROCESS and not freeze:
		_step(get_physics_process_delta_time())


## Teleports the car to a point on the ground, at its ride height, facing [param heading].
func place(
	point: Vector3, heading := Vector3.MODEL_FRONT, velocity := Vector3.ZERO, normal := Vector3.UP
) -> void:
	if not is_inside_tree():
		transform = Transform3D(Basis.looking_at(heading, normal, true), point)
		linear_velocity = velocity
		return
	if not _has_stepped:
		rig.host.gravity = Core.from_y_up(_world_gravity())
	Core.place(
		rig,
		Core.from_y_up(point),
		Core.from_y_up(normal),
		Core.from_y_up(heading),
		Core.from_y_up(velocity)
	)
	global_transform = _host_pose()
	force_update_transform()
	linear_velocity = velocity
	angular_velocity = Vector3.ZERO
	_expected_position = global_position
	_settling_steps = 0
	reset_physics_interpolation()
	placed.emit()


## Puts the car back on its wheels where it is. Returns false if there is no ground below.
func recover() -> bool:
	_ground.begin(self, get_world_3d().direct_space_state)
	var hit := _ground.ray(global_position, global_position + Vector3.DOWN * 200.0)
	if hit:
		var point: Vector3 = hit.position
		var normal: Vector3 = hit.normal
		place(point, global_basis.z, Vector3.ZERO, normal)
	return not hit.is_empty()


## A wheel's hub relative to the car, with its suspension, steering and spin.
func wheel_transform(index: int) -> Transform3D:
	var wheel: Core.CarsimWheel = rig.car.wheels[index]
	var settings: Core.CarsimWheelSettings = rig.model.wheels[index]
	var hub := Core.to_y_up(settings.mount)
	hub.y -= settings.travel_m - wheel.compression_m
	var turns := Vector3(wheel.turn_rad, deg_to_rad(wheel.steer_deg), 0.0)
	return Transform3D(Basis.from_euler(turns), hub)


## The name of the surface under a wheel, or "" in the air.
func wheel_surface(index: int) -> String:
	var wheel: Core.CarsimWheel = rig.car.wheels[index]
	return _ground.names[wheel.surface] if wheel.contact else ""


## The built-in surface that the wheel's surface is based on, such as "dirt", or "" in the air.
func wheel_surface_kind(index: int) -> String:
	var wheel: Core.CarsimWheel = rig.car.wheels[index]
	return _ground.kinds[wheel.surface] if wheel.contact else ""


## Looks for nodes named as in [constant WHEEL_NAMES]. Call it after you change the model.
func find_wheels() -> void:
	for index in 4:
		wheel_nodes[index] = find_child(WHEEL_NAMES[index], true, false) as Node3D


func _step(delta: float) -> void:
	var state := PhysicsServer3D.body_get_direct_state(get_rid())
	var gravity := state.total_gravity if _has_stepped else _world_gravity()
	var host := rig.host
	host.dt = delta
	host.gravity = Core.from_y_up(gravity)
	_ground.begin(self, state.get_space_state())
	_settle(state)
	if rig.car.gear == 0:  # it starts in the air, so no gear has been chosen yet
		var ahead := Core.from_y_up(state.transform.basis.z)
		Core.place(rig, Vector3.ZERO, Core.UP, ahead, Core.from_y_up(state.linear_velocity))
	_has_stepped = true
	_read(state)
	var car := rig.car
	var counters := Vector3i(car.jumps, car.gear, car.hops)
	var was_drifting := car.drifting

	Core.begin_step(rig)
	var count := Core.advance(rig)
	while count > 0:
		for number in count:
			_ground.answer(Core.queued_probe(rig, number))
		count = Core.advance(rig)

	if host.moved:
		state.transform = _host_pose()
	# The car has applied gravity already, so cancel what Godot will add. Your own forces still act.
	state.linear_velocity = Core.to_y_up(host.velocity) - gravity * delta
	state.angular_velocity = Core.to_y_up(host.spin)
	_expected_position = Core.to_y_up(host.position + host.velocity * delta)
	_ground.push()
	_move_wheels()
	_announce(counters, was_drifting)


func _read(state: PhysicsDirectBodyState3D) -> void:
	var host := rig.host
	var pose := state.transform
	var turn := pose.basis.get_rotation_quaternion()
	host.position = Core.from_y_up(pose.origin)
	host.orientation = [turn.z, turn.x, turn.y, turn.w]
	host.velocity = Core.from_y_up(state.linear_velocity)
	host.spin = Core.from_y_up(state.angular_velocity)
	host.touching = state.get_contact_count() > 0
	var inputs := rig.inputs
	inputs.throttle = throttle
	inputs.brake = brake
	inputs.handbrake = handbrake
	inputs.steer = steer
	inputs.air_roll = air_roll
	inputs.air_pitch = air_pitch
	inputs.air_yaw = air_yaw
	inputs.boost = boost
	inputs.jump = jump


## Sets the ride height of a car that is new, or that a script has moved onto the ground.
func _settle(state: PhysicsDirectBodyState3D) -> void:
	var pose := state.transform
	var ride_m := rig.model.ride_m
	var below_m := 1.2 * ride_m
	if _settling_steps > 0:
		_settling_steps -= 1
	elif pose.origin.distance_to(_expected_position) > 0.9 * ride_m:
		below_m = 0.2 * ride_m
	else:
		return
	var up := pose.basis.y
	var hit := _ground.ray(pose.origin + up * ride_m, pose.origin - up * below_m)
	if hit and up.y > 0.5:
		var point: Vector3 = hit.position
		var normal: Vector3 = hit.normal
		place(point, pose.basis.z, state.linear_velocity.slide(normal), normal)


func _world_gravity() -> Vector3:
	var space := get_world_3d().space
	var down: Vector3 = PhysicsServer3D.area_get_param(
		space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR
	)
	var strength: float = PhysicsServer3D.area_get_param(space, PhysicsServer3D.AREA_PARAM_GRAVITY)
	return down * strength * gravity_scale


func _host_pose() -> Transform3D:
	var turn := rig.host.orientation
	var facing := Basis(Quaternion(turn[1], turn[2], turn[0], turn[3]).normalized())
	return Transform3D(facing, Core.to_y_up(rig.host.position))


func _move_wheels() -> void:
	for index in 4:
		if is_instance_valid(wheel_nodes[index]):
			var node := wheel_nodes[index]
			var hub := global_transform * wheel_transform(index)
			node.global_transform = hub.scaled_local(node.global_basis.get_scale())


func _announce(counters: Vector3i, was_drifting: bool) -> void:
	var car := rig.car
	if car.jumps > counters.x:
		landed.emit(car.jump_s, absf(car.landing_mps))
	if car.gear != counters.y:
		shifted.emit(car.gear)
	if car.hops > counters.z:
		jumped.emit()
	if car.drifting and not was_drifting:
		drift_started.emit()
	elif was_drifting and not car.drifting:
		drift_ended.emit()
