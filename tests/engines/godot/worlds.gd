extends SceneTree
## Runs every scene_* function side by side, each in a world of its own, as a game would use the
## car. It prints what each returns.

var results := {}
var dt := 1.0 / 60.0


func _initialize() -> void:
	await process_frame
	var scenes := get_method_list().filter(func(each): return each.name.begins_with("scene_"))
	for scene: Dictionary in scenes:
		run_scene(scene.name)
	while results.size() < scenes.size():
		await process_frame
	print("RESULT ", JSON.stringify(results))
	quit()


func run_scene(method: String) -> void:
	var world := SubViewport.new()
	world.world_3d = World3D.new()
	root.add_child(world)
	results[method.trim_prefix("scene_")] = await Callable(self, method).call(world)
	world.queue_free()


func box(world: Node, size: Vector3, at: Vector3, body: PhysicsBody3D = null) -> PhysicsBody3D:
	body = body if body else StaticBody3D.new()
	var collision := CollisionShape3D.new()
	collision.shape = BoxShape3D.new()
	collision.shape.size = size
	body.add_child(collision)
	body.position = at
	world.add_child(body)
	return body


func loose_box(world: Node, size: Vector3, at: Vector3, mass_kg: float) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.mass = mass_kg
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return box(world, size, at, body)


func ground(world: Node) -> StaticBody3D:
	return box(world, Vector3(400, 2, 400), Vector3(0, -1, 100))


func add_car(world: Node, at := Vector3.ZERO, preset := "arcade") -> RigidBody3D:
	var car: RigidBody3D = load("res://car.tscn").instantiate()
	car.tune_file = "res://%s/tune.json" % preset
	car.get_node("Sound").free()
	car.position = at
	world.add_child(car)
	return car


## Calls `each` before every step. The signal comes before a step, so it then shows the last one.
func drive(seconds: float, each := Callable()) -> void:
	for step in roundi(seconds / dt):
		if each.is_valid():
			each.call()
		await physics_frame
		await process_frame


func listed(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
