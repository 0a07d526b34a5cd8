class_name CarsimChaseCamera
extends Camera3D
## Follows a [CarsimCar]. It looks along the direction of travel, so you can see a drift's angle.
##
## Its distances are for a car 4.2 m long, and scale with the car.

const Car := preload("car.gd")
const STANDARD_DIAGONAL_M := 4.7
const WIDEST_AT_MPS := 65.0
const AIM_ABOVE_M := 1.0

@export var car: Car
@export_range(2.0, 20.0, 0.1, "suffix:m") var distance_m := 6.4
@export_range(0.5, 10.0, 0.1, "suffix:m") var height_m := 2.1
## How long the camera takes to swing behind the car. Higher is calmer and looser.
@export_range(0.01, 1.0, 0.01, "suffix:s") var lag_s := 0.2
@export_range(30.0, 100.0, 1.0, "degrees") var fov_deg := 54.0
## How much wider the view is at top speed.
@export_range(0.0, 40.0, 1.0, "degrees") var widening_deg := 18.0

var _ahead := Vector3.MODEL_FRONT
var _up := Vector3.UP
var _pace := 0.0
var _flight := 0.0
var _reach := 1.0


func _ready() -> void:
	process_physics_priority = 200  # after the car
	if car:
		car.placed.connect(cut)
		cut()


func _physics_process(delta: float) -> void:
	if car:
		_follow(delta)


## Snaps the camera to its place behind the car.
func cut() -> void:
	_ahead = car.global_basis.z
	_up = car.global_basis.y
	_reach = 1.0
	_follow(0.0)
	reset_physics_interpolation()


func _follow(delta: float) -> void:
	var box := car.rig.model.hull.box_half * 2.0
	var car_scale := box.length() / STANDARD_DIAGONAL_M
	_pace = lerpf(_pace, smoothstep(0.0, WIDEST_AT_MPS, car.speed_mps), _eased(delta, 0.4))
	_flight = lerpf(_flight, float(car.rig.car.air_s > 0.25), _eased(delta, 0.4))
	_turn(delta, car_scale)
	fov = fov_deg + widening_deg * _pace
	near = 0.3 * car_scale
	# Move closer as the field of view widens, so that the car doesn't shrink to a dot.
	var back_m := distance_m * pow(fov_deg / fov, 0.7) * (1.0 + 0.2 * _flight)
	var boom := (_up * height_m * (1.0 + 0.4 * _flight) - _ahead * back_m) * car_scale
	var aim := car.global_position + _up * AIM_ABOVE_M * car_scale * (1.0 - 0.4 * _flight)
	var eye := car.global_position + boom
	var clear := _clear_share(aim, eye)
	_reach = minf(clear, lerpf(_reach, clear, _eased(delta, 0.4)))
	look_at_from_position(aim.lerp(eye, _reach), aim, _up)


func _turn(delta: float, car_scale: float) -> void:
	var normal := Car.Core.to_y_up(car.rig.car.ground_normal)
	# Stay level on gentle slopes, but rotate with the car in a loop.
	var steepness := smoothstep(0.97, 0.75, normal.y) if car.grounded > 0 else 0.0
	var up := Vector3.UP.lerp(normal, steepness).normalized()
	_up = _swung(_up, up, _eased(delta, 0.08 if car.grounded > 0 else 0.5))
	var travel := car.linear_velocity - Car.Core.to_y_up(car.rig.car.ground_velocity)
	travel = travel.slide(_up)
	var ahead := car.global_basis.z.slide(_up) if car.grounded > 0 else _ahead
	if car.forward_mps > 0.0 or car.grounded == 0:
		ahead = ahead.lerp(travel.normalized(), smoothstep(2.0, 10.0, travel.length() / car_scale))
	ahead = _swung(_ahead, ahead, _eased(delta, lag_s)).slide(_up)
	_ahead = ahead.normalized() if ahead.length() > 0.01 else _up.cross(global_basis.x)


## The share of the line from the car to the camera that is free of static walls.
func _clear_share(from: Vector3, to: Vector3) -> float:
	var query := PhysicsRayQueryParameters3D.create(from, to, car.collision_mask, [car.get_rid()])
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	if not hit or hit.collider is RigidBody3D:
		return 1.0
	var point: Vector3 = hit.position
	return maxf((from.distance_to(point) - 1.5 * near) / from.distance_to(to), 0.1)


static func _swung(from: Vector3, to: Vector3, share: float) -> Vector3:
	var axis := from.cross(to)
	if axis.length() < 1e-4:
		return from
	return from.rotated(axis.normalized(), from.angle_to(to) * share).normalized()


static func _eased(delta: float, lag: float) -> float:
	return 1.0 - exp(-delta / lag)
