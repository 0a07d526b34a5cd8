extends SceneTree
## Holds the throttle in a scene with a car, and then puts the car on the pond.
##
## The arguments are the scene, the seconds to drive, and the place of the pond as JSON.


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	var scene: Node = load(words[0]).instantiate()
	root.add_child(scene)
	await process_frame
	var car: Node3D = scene.get_node("Car")
	var start := car.position
	var height_m := 0.0
	Input.action_press("car_throttle")
	for step in roundi(words[1].to_float() * Engine.physics_ticks_per_second):
		await physics_frame
		height_m = maxf(height_m, car.position.y)
	var found := {"distance_m": car.position.distance_to(start), "height_m": height_m}
	var pond: Array = JSON.parse_string(words[2])
	car.place(Vector3(pond[0], pond[1], pond[2]), Vector3.RIGHT)
	for step in 10:
		await physics_frame
	found.pond = car.wheel_surface(0)
	print("RESULT ", JSON.stringify(found))
	quit()
