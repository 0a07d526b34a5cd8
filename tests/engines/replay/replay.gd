extends SceneTree
## For each line of cases.txt: a tune if it begins with {, or else a row to replay and print.

const Core := preload("res://core.gd")


func _init() -> void:
	var rig := Core.CarsimRig.new()
	for index: int in Core.BUILT_IN_SURFACES.size():
		var s := Core.BUILT_IN_SURFACES[index]
		Core.set_surface(rig, index, s.like, s.grip, s.traction, s.rolling, s.boost)
	for line: String in FileAccess.get_file_as_string("res://cases.txt").split("\n", false):
		if line.begins_with("{"):
			var problem := Core.load_tune(rig, JSON.parse_string(line))
			if problem:
				print("refused: ", problem)
			continue
		var row: Array[float] = []
		row.assign(line.split_floats(" "))
		Core.replay(rig, row)
		print("row ", JSON.stringify(row, "", false, true).trim_prefix("[").trim_suffix("]"))
	quit()
