extends SceneTree
## Loads bare.glb as the demo would, and gives the normal and the red of its first vertex.

const Model := preload("res://addons/carsim/model.gd")


func _initialize() -> void:
	var scene := Model.load_scene("res://bare.glb")
	var part: MeshInstance3D = scene.find_children("*", "MeshInstance3D", true, false)[0]
	var arrays := part.mesh.surface_get_arrays(0)
	var normal: Vector3 = arrays[Mesh.ARRAY_NORMAL][0]
	var color: Color = arrays[Mesh.ARRAY_COLOR][0]
	print("RESULT ", JSON.stringify([normal.x, normal.y, normal.z, color.r]))
	scene.free()
	quit()
