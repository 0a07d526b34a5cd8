extends SceneTree
## Gives the demo a gamepad's events, as Godot's driver would.


func _initialize() -> void:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	for axis in [[JOY_AXIS_TRIGGER_RIGHT, 1.0], [JOY_AXIS_LEFT_X, -0.56]]:
		var motion := InputEventJoypadMotion.new()
		motion.device = 2
		motion.axis = axis[0]
		motion.axis_value = axis[1]
		Input.parse_input_event(motion)
	for step in 60:
		await physics_frame
	var car: RigidBody3D = demo.car
	var found := [car.throttle, car.steer, car.position.x]
	for button in [JOY_BUTTON_A, JOY_BUTTON_Y]:
		var press := InputEventJoypadButton.new()
		press.button_index = button
		press.pressed = true
		Input.parse_input_event(press)
	for step in 4:
		await physics_frame
	print("RESULT ", JSON.stringify(found + [car.handbrake, car.position.z]))
	quit()
