extends "worlds.gd"
## Drives car.tscn by a script of controls, for Godot to record its sound.


func _initialize() -> void:
	var lap: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	root.disable_3d = true
	ground(root).get_child(0).shape.size = Vector3(2000, 2, 2000)
	var car: RigidBody3D = load("res://car.tscn").instantiate()
	car.get_node("Model").free()
	root.add_child(car)
	for step in roundi(lap.seconds / dt):
		await physics_frame
		for row: Array in lap.script:
			if roundi(row[0] / dt) == step:
				for control: String in row[1]:
					car.set(control, row[1][control])
	quit()
