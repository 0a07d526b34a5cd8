extends SceneTree
## Holds the throttle through the playground's jumps and its loop, and then exports over the demo.


func _initialize() -> void:
	root.size = Vector2i(1280, 720)
	change_scene_to_file("res://demo/demo.tscn")
	await scene_changed
	var car: RigidBody3D = current_scene.car
	var camera := root.get_camera_3d()
	var rival: RigidBody3D = load("res://car.tscn").instantiate()
	rival.position = Vector3(4, 0, 0)
	current_scene.add_child(rival)
	await process_frame
	await process_frame
	var engine: Node = rival.get_node("Sound").get_child(0)
	var found := {"rival": [engine.get_class(), engine.playing], "height_m": 0.0, "unseen": 0}
	rival.free()
	car.get_node("Sound").free()
	found.swing_deg = 0.0
	Input.action_press("car_throttle")
	for step in 18 * 60:
		var before := camera.quaternion
		await process_frame
		found.height_m = maxf(found.height_m, car.position.y)
		found.unseen += int(not camera.is_position_in_frustum(car.position))
		found.swing_deg = maxf(found.swing_deg, rad_to_deg(before.angle_to(camera.quaternion)))
	found.end = [car.position.x, car.position.y, car.position.z]
	var bytes := FileAccess.get_file_as_bytes("res://car.glb")
	FileAccess.open("res://car.glb", FileAccess.WRITE).store_buffer(bytes)
	await scene_changed
	found.restarted_m = current_scene.car.position.z
	current_scene.free()
	await create_timer(0.2).timeout
	print("RESULT ", JSON.stringify(found))
	quit()
