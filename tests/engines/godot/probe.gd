extends Node
## An autoload that tells a test what the demo shows. The test creates "shot.txt" for a picture.


func _process(_delta: float) -> void:
	var demo := get_tree().current_scene
	if not demo:
		return
	var car: RigidBody3D = demo.car
	var camera := get_viewport().get_camera_3d()
	var seen := camera.unproject_position(car.global_position) / get_viewport().get_visible_rect().size
	var report := {
		"frame": Engine.get_process_frames(),
		"position": [car.position.x, car.position.y, car.position.z],
		"on_screen": [seen.x, seen.y],
		"marks": demo.get_node("Car/Effects")._mark_count,
	}
	for field in ["forward_mps", "drifting", "steer", "throttle", "mass", "tune_error"]:
		report[field] = car.get(field)
	var file := FileAccess.open("res://report.new", FileAccess.WRITE)
	file.store_string(JSON.stringify(report))
	file.close()
	DirAccess.rename_absolute("res://report.new", "res://report.json")
	if FileAccess.file_exists("res://shot.txt"):
		get_viewport().get_texture().get_image().save_png("res://shot.png")
		DirAccess.remove_absolute("res://shot.txt")
