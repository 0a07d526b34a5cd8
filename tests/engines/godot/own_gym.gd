extends SceneTree
## Holds the throttle in the demo, and says what the car met.


func _initialize() -> void:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	demo.get_node("Car/Sound").free()
	root.add_child(demo)
	await process_frame
	var gym: Node = demo.get_node("Gym")
	var prop: Node3D = gym.get_node("prop_0")
	var found := {"spawn": gym.spawns[0].name, "surfaces": [], "props": [prop.position.z]}
	Input.action_press("car_throttle")
	for step in 180:
		await physics_frame
		if demo.car.wheel_surface(0) not in found.surfaces + [""]:
			found.surfaces.append(demo.car.wheel_surface(0))
	found.props.append(prop.position.z)
	found.gravity = demo.car.get_gravity().y
	demo.restart()
	for step in 3:
		await physics_frame
	found.props.append(prop.position.z)
	print("RESULT ", JSON.stringify(found))
	quit()
