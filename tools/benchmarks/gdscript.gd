extends SceneTree
## Eight cars weave over a mesh. Prints the CPU seconds that a second of that takes, for each kind.

const Car := preload("addons/carsim/car.gd")
const CARS := 8
const STEPS := 240
const ROUNDS := 3


func _initialize() -> void:
	await process_frame
	var best := {}
	for turn in ROUNDS:
		for kind: String in ["VehicleBody3D", "arcade", "realistic"]:
			best[kind] = minf(best.get(kind, INF), await _drive(kind))
	print("RESULT ", JSON.stringify(best))
	quit()


func _drive(kind: String) -> float:
	var world := _world()
	var cars: Array[RigidBody3D] = []
	for number in CARS:
		cars.append(_vehicle_body() if kind == "VehicleBody3D" else _carsim_car(kind))
		cars[-1].position = Vector3(25.0 * number - 100.0, 0.6, -100.0)
		world.add_child(cars[-1])
	var began_s := 0.0
	for step in range(-30, STEPS):
		await physics_frame
		if step == 0:
			began_s = _cpu_s()
		for car in cars:
			car.set(&"steer" if car is Car else &"steering", 0.3 * sin(step / 20.0))
	var spent_s := _cpu_s() - began_s
	assert(cars.all(func(car: Node3D) -> bool: return car.position.z > -85.0), kind + " is stuck")
	world.free()
	return spent_s * Engine.physics_ticks_per_second / STEPS


func _world() -> Node:
	var plane := PlaneMesh.new()
	plane.size = Vector2(400.0, 400.0)
	plane.subdivide_width = 19
	plane.subdivide_depth = 19
	var collision := CollisionShape3D.new()
	collision.shape = plane.create_trimesh_shape()
	var ground := StaticBody3D.new()
	ground.add_child(collision)
	root.add_child(ground)
	return ground


func _carsim_car(preset: String) -> Car:
	var car := Car.new()
	car.tune_file = "res://%s.json" % preset
	car.watch_tune_file = false
	car.throttle = 1.0
	return car


func _vehicle_body() -> VehicleBody3D:
	var body := VehicleBody3D.new()
	body.mass = 1200.0
	var box := BoxShape3D.new()
	box.size = Vector3(1.8, 0.5, 4.2)
	var collision := CollisionShape3D.new()
	collision.shape = box
	body.add_child(collision)
	for index in 4:
		var wheel := VehicleWheel3D.new()
		wheel.position = Vector3(0.8 - 1.6 * (index % 2), -0.1, 1.3 if index < 2 else -1.3)
		wheel.use_as_steering = index < 2
		wheel.use_as_traction = true
		wheel.engine_force = 2500.0
		wheel.wheel_radius = 0.34
		wheel.suspension_stiffness = 50.0
		body.add_child(wheel)
	return body


## Of all its threads on Linux, where other programs then don't count. Elsewhere, the clock.
func _cpu_s() -> float:
	if not DirAccess.dir_exists_absolute("/proc/self/task"):
		return Time.get_ticks_usec() / 1e6
	var total_ns := 0
	for thread in DirAccess.get_directories_at("/proc/self/task"):
		var file := FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ)
		total_ns += file.get_line().get_slice(" ", 0).to_int() if file else 0
	return total_ns / 1e9
