extends SceneTree
## Holds the throttle in the demo, and takes one picture. The argument is a shot, as JSON.


func _initialize() -> void:
	var shot: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	RenderingServer.render_loop_enabled = false
	physics_interpolation = false
	root.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	demo.get_node("Hud").hide()
	demo.get_node("Car/PlayerInput").free()
	var car: RigidBody3D = demo.get_node("Car")
	car.throttle = 1.0
	for step in roundi(shot.at_s * Engine.physics_ticks_per_second) + 1:
		await physics_frame
	paused = true
	var ahead := car.linear_velocity.slide(Vector3.UP).normalized()
	var frame := Transform3D(Basis(ahead, Vector3.UP.cross(ahead), Vector3.UP), car.position)
	var camera: Camera3D = demo.get_node("Camera")
	camera.fov = shot.fov_deg
	camera.look_at_from_position(frame * _vector(shot.eye), frame * _vector(shot.aim))
	root.msaa_3d = Viewport.MSAA_4X
	RenderingServer.render_loop_enabled = true
	for frames in 2:
		await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(shot.png))


func _vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])
