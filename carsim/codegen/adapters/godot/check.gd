extends SceneTree
## Drives the car through carsim's reference traces, in this project's physics engine.
##
##     godot --headless --fixed-fps 60 --script check.gd
##
## After " -- " you can give physics rates in Hz, and other folders of traces. The exit status is 1
## if a figure is out of tolerance.

const TraceDrive := preload("addons/carsim/trace_drive.gd")


func _initialize() -> void:
	var rates: Array[int] = []
	var folders: Array[String] = []
	for word in OS.get_cmdline_user_args():
		if word.is_valid_int() and word.to_int() > 0:
			rates.append(word.to_int())
		else:
			folders.append(word)
	if not rates:
		rates.append(Engine.physics_ticks_per_second)
	if not folders:
		folders.append("res://traces")
	print("Physics engine: ", ProjectSettings.get_setting("physics/3d/physics_engine"))
	var misses := 0
	for rate in rates:
		Engine.physics_ticks_per_second = rate
		for folder in folders:
			await process_frame
			misses += await _check(folder, rate)
	print("FAILED: %d missed." % misses if misses else "The car drives as it does in carsim.")
	quit(1 if misses else 0)


## Drives all of a folder's traces at once. Returns how many figures were out of tolerance.
func _check(folder: String, rate: int) -> int:
	var drives: Array[TraceDrive] = []
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".txt"):
			drives.append(TraceDrive.new(folder.path_join(file), folder.path_join("tune.json")))
			root.add_child(drives[-1])
	var misses := 0 if drives else 1
	for drive in drives:
		if not drive.is_done:
			await drive.finished
		misses += int(drive.figures.is_empty())
		for figure: String in drive.figures:
			var wanted: Vector2 = drive.figures[figure]
			var found: float = drive.measured[figure]
			var is_met := absf(found - wanted.x) <= wanted.y
			misses += int(not is_met)
			var trace := "%s/%s" % [folder.get_file(), drive.name]
			var row := ["ok" if is_met else "MISS", rate, trace, figure, found, wanted.x, wanted.y]
			print("%-4s %3d Hz  %-18s %-14s %8.3f  carsim %8.3f +- %.3f" % row)
		drive.queue_free()
	return misses
