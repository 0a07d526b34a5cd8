extends "worlds.gd"


func scene_standing(world: Node) -> Dictionary:
	ground(world)
	var cars := [add_car(world), add_car(world, Vector3(9, 0.5, 0)), add_car(world, Vector3(18, 5, 0))]
	var heights := []
	await drive(dt)
	await drive(0.5, func(): heights.append_array([cars[0].position.y, cars[1].position.y]))
	var falling: float = cars[2].position.y
	cars[0].position = Vector3(-20, 0, 30)
	await drive(2 * dt)
	var moved := listed(cars[0].position)
	cars[1].place(Vector3(40, 0, 0), Vector3.RIGHT, Vector3(10, 0, 0))
	cars[2].transform = Transform3D(Basis(Vector3.BACK, PI), Vector3(18, 2, 0))
	await drive(0.1)
	cars[2].recover()
	await drive(0.1)
	return {
		"heights": [heights.min(), heights.max()],
		"falling": falling,
		"moved": moved,
		"placed": listed(cars[1].position),
		"recovered": [cars[2].basis.y.y, cars[2].grounded],
	}


func scene_platform(world: Node) -> Dictionary:
	var platform := box(world, Vector3(16, 1, 120), Vector3(0, -0.5, 0), AnimatableBody3D.new())
	var cars := [add_car(world), add_car(world, Vector3(4, 0, 0), "realistic")]
	var clock := [0.0]
	var move := func():
		clock[0] += dt
		platform.position += minf(clock[0], 4.0) * Vector3(-0.5, 0.25, 1.0) * dt
	physics_frame.connect(move)
	for car in cars:
		car.brake = 1.0
	await drive(6.0)
	var parked := cars.map(func(car): return listed(car.position - platform.position))
	for car in cars:
		car.brake = 0.0
		car.throttle = 0.5
	await drive(2.0)
	physics_frame.disconnect(move)
	var driven := cars.map(func(car): return listed(car.position - platform.position))
	return {"platform": listed(platform.position), "parked": parked, "driven": driven}


func scene_raft(world: Node) -> Dictionary:
	ground(world)
	var raft := loose_box(world, Vector3(8, 0.5, 60), Vector3(0, 0.25, 0), 6000)
	raft.physics_material_override = PhysicsMaterial.new()
	raft.physics_material_override.friction = 0.0
	var car := add_car(world, Vector3(0, 0.5, 0))
	car.aero_drag = 0.0
	car.throttle = 1.0
	await drive(1.0)
	return {"car": car.mass * car.linear_velocity.z, "raft": raft.mass * raft.linear_velocity.z}


func scene_crate(world: Node) -> Array:
	ground(world)
	var pairs := []
	for mass_kg in [50, 800]:
		var x := 20.0 * pairs.size()
		var crate := loose_box(world, Vector3(3, 1.2, 1.2), Vector3(x, 0.6, 4), mass_kg)
		crate.physics_material_override = PhysicsMaterial.new()
		crate.physics_material_override.friction = 0.3
		pairs.append([add_car(world, Vector3(x, 0, 0)), crate])
		pairs[-1][0].throttle = 0.7
	await drive(3.0)
	return pairs.map(func(pair): return [pair[0].position.z, pair[1].position.z])


## A car for each throttle, over slabs with gaps of 5 cm between them.
func scene_gaps(world: Node) -> Dictionary:
	for slab in 30:
		box(world, Vector3(40, 1, 3), Vector3(0, -0.5, 3.05 * slab - 3))
	var cars := []
	for throttle in [0.1, 0.4, 1.0]:
		cars.append(add_car(world, Vector3(5 * cars.size(), 0, 0)))
		cars[-1].throttle = throttle
		cars[-1].grip_pitch_lever = 0.0
	var rates := [0.0]
	await drive(3.5, func(): rates.append_array(cars.map(func(c): return absf(c.linear_velocity.y))))
	return {"vertical_mps": rates.max(), "ends": cars.map(func(car): return car.position.z)}


func scene_kerb(world: Node) -> Array:
	ground(world)
	box(world, Vector3(60, 0.12, 200), Vector3(0, 0.06, 110))
	var cars := []
	for throttle in [0.25, 1.0]:
		cars.append(add_car(world, Vector3(5 * cars.size(), 0, 0)))
		cars[-1].throttle = throttle
	var paths := [[], []]
	var note := func():
		for index in 2:
			paths[index].append(listed(cars[index].position))
	await drive(4.0, note)
	return paths


func scene_wall(world: Node) -> float:
	ground(world)
	box(world, Vector3(40, 20, 0.1), Vector3(0, 10, 40))
	var car := add_car(world, Vector3.ZERO, "rocket")
	car.place(Vector3.ZERO, Vector3.BACK, Vector3(0, 0, 120))
	var places := []
	await drive(1.5, func(): places.append(car.position.z))
	return places.max()


func scene_several(world: Node) -> Dictionary:
	ground(world)
	var cars := {}
	for preset in ["arcade", "realistic", "kart", "truck"]:
		cars[preset] = add_car(world, Vector3(6 * cars.size(), 0, 0), preset)
		cars[preset].throttle = 1.0
	var struck := add_car(world, Vector3(-20, 0, 10), "kart")
	add_car(world, Vector3(-20, 0, 0)).throttle = 1.0
	await drive(3.0)
	var ends := {"struck": struck.position.z}
	for preset in cars:
		ends[preset] = cars[preset].position.z
	return ends


func scene_surfaces(world: Node) -> Array:
	var cars := []
	for lane in 5:
		var holder := Node3D.new()
		world.add_child(holder)
		var body := box(holder, Vector3(8, 1, 200), Vector3(10 * lane, -0.5, 90))
		match lane:
			1:
				body.set_meta("surface", "Ice")
			2:
				body.set_meta("surface", "dirt")
				body.get_child(0).set_meta("surface", "ice")
			3:
				holder.set_meta("extras", {"surface": "dirt"})
			4:
				body.set_meta("surface", {"name": "oil", "like": "ice", "traction": 0.1})
		cars.append(add_car(world, Vector3(10 * lane, 0, 0)))
		cars[-1].throttle = 1.0
	await drive(2.0)
	return cars.map(func(car): return [car.wheel_surface(0), car.position.z])


func scene_signals(world: Node) -> Dictionary:
	ground(world)
	var car := add_car(world, Vector3(0, 3, 0))
	var heard := {"landed": [], "gears": [], "drift": []}
	car.landed.connect(func(air_s, impact_mps): heard.landed.append([air_s, impact_mps]))
	car.shifted.connect(func(gear): heard.gears.append(gear))
	car.drift_started.connect(func(): heard.drift.append("started"))
	car.drift_ended.connect(func(): heard.drift.append("ended"))
	await drive(1.5)
	car.throttle = 1.0
	await drive(3.0)
	heard.gear = car.gear
	heard.gears_then = heard.gears.duplicate()
	car.steer = -1.0
	car.handbrake = 1.0
	await drive(0.5)
	car.handbrake = 0.0
	await drive(0.5)
	heard.slip_deg = car.slip_deg
	car.steer = 0.0
	car.throttle = 0.0
	await drive(2.0)
	return heard


func scene_wheels(world: Node) -> Dictionary:
	ground(world)
	var car := add_car(world)
	var wheel: Node3D = car.find_child("wheel_front_left", true, false)
	var modelled := listed(wheel.global_position - car.global_position)
	await drive(0.2)
	var resting := listed(wheel.global_position)
	car.throttle = 0.2
	await drive(0.3)
	var rolled := [wheel.global_basis.y.z, wheel.global_basis.y.y, car.position.z]
	car.steer = -1.0
	await drive(0.4)
	var axle: Vector3 = car.basis.inverse() * wheel.global_basis.x
	return {"modelled": modelled, "resting": resting, "rolled": rolled, "axle": listed(axle)}


func scene_tumble(world: Node) -> Array:
	var car := add_car(world)
	var free := {"air.leveling": 0}
	for axis in ["roll", "pitch", "yaw"]:
		free["air.%s.damping" % axis] = 0
	car.set_parameters(free)
	car.angular_velocity = Vector3(2, 3, 4)
	await drive(2.0)
	return listed(car.angular_velocity)


func scene_forces(world: Node) -> Dictionary:
	var pushed := add_car(world)
	var light := add_car(world, Vector3(20, 0, 0))
	light.gravity_scale = 0.25
	await drive(1.0, func(): pushed.apply_central_force(Vector3(2 * pushed.mass, 0, 0)))
	return {"pushed": listed(pushed.linear_velocity), "light": light.linear_velocity.y}
