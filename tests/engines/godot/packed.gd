extends SceneTree
## Drives the demo from a pack, which has only what Godot imported.


func _initialize() -> void:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	Input.action_press("car_throttle")
	for step in 90:
		await physics_frame
	var engine: AudioStreamPlayer = demo.get_node("Car/Sound").get_child(0)
	var loops: bool = engine.stream.loop_mode == AudioStreamWAV.LOOP_FORWARD
	var has_wheel: bool = demo.car.wheel_nodes[0] != null
	print("RESULT ", JSON.stringify([demo.car.position.z > 8.0, demo.car.grounded, has_wheel, loops]))
	quit()
