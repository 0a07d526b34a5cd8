@tool
extends EditorPlugin
## Selects the demo's car in the editor, changes it as the inspector would, and saves the scene.


func _enter_tree() -> void:
	while not EditorInterface.get_edited_scene_root():
		await get_tree().process_frame
	var car: RigidBody3D = EditorInterface.get_edited_scene_root().get_node("Car")
	EditorInterface.edit_node(car)
	car.set("body_mass_kg", 333.0)
	car.set("inertia_pitch", 9.0)
	car.set("inertia_pitch", car.property_get_revert("inertia_pitch"))
	await get_tree().process_frame
	EditorInterface.save_scene_as("res://saved.tscn", false)
	var is_seen := not car.find_children("*", "MeshInstance3D", true, false).is_empty()
	print("RESULT ", JSON.stringify([is_seen, car.mass]))
	get_tree().quit()
