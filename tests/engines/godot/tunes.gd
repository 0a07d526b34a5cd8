extends "worlds.gd"


func write(path: String, text: String) -> String:
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string(text)
	file.close()
	return path


func scene_files(world: Node) -> Dictionary:
	var car := add_car(world, Vector3.ZERO, "truck")
	var found := {}
	var texts := {
		"unknown": '{"grip.slidin": 2}',
		"bad": '{"body.mass_kg": -5}',
		"text": '{"inertia.pitch": "high"}',
		"broken": '{\n"inertia.pitch": 2,,\n}',
		"list": "[1]",
		"empty": "",
		"partial": '\uFEFF{"body": {"mass_kg": 900}}\r\n',
	}
	for kind in texts:
		car.tune_file = write("res://%s.json" % kind, texts[kind])
		found[kind] = [car.tune_error, car.mass, car.rig.model.tune.inertia.pitch]
	await drive(dt)
	return found


func scene_watching(world: Node) -> Array:
	var car := add_car(world)
	car.tune_file = write("res://watched.json", '{"body.mass_kg": 700}')
	car.inertia_pitch = 7.0
	var seen := []
	for text in ['{"body.mass_kg": 800}', '{"body.mass_kg": 9', '{"body.mass_kg": 900}']:
		write("res://watched.json", text)
		await drive(0.3)
		seen.append([car.mass, car.rig.model.tune.inertia.pitch, car.tune_error != ""])
	return seen


func scene_parameters(world: Node) -> Dictionary:
	var car := add_car(world, Vector3.ZERO, "kart")
	var other := add_car(world, Vector3(9, 0, 0), "kart")
	var properties := {}
	for property in car.get_property_list():
		if property.usage & PROPERTY_USAGE_EDITOR:
			var value = car.get(property.name)
			if value is PackedVector2Array:
				value = Array(value).map(func(point): return [point.x, point.y])
			properties[property.name] = [property.hint_string, value]
	car.body_mass_kg = 333.0
	car.steering_radius_curve = PackedVector2Array([Vector2(0, 5), Vector2(20, 30)])
	var refusal: String = car.set_parameter("inertia.pitch", 99)
	var packed := PackedScene.new()
	packed.pack(car)
	ResourceSaver.save(packed, "res://saved.tscn")
	var copy = ResourceLoader.load("res://saved.tscn", "", 0).instantiate()
	world.add_child(copy)
	await drive(dt)
	return {
		"properties": properties,
		"refusal": refusal,
		"masses": [car.mass, other.mass, copy.mass],
		"overrides": copy.overrides,
		"revert": car.property_get_revert("body_mass_kg"),
	}
