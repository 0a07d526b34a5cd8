extends SceneTree
## Compiles the scripts that it is given, and says which of them failed.


func _initialize() -> void:
	var failed: Array[String] = []
	for path: String in OS.get_cmdline_user_args():
		var loaded: GDScript = load(path)
		if not loaded or not loaded.can_instantiate():
			failed.append(path)
	print("RESULT ", JSON.stringify(failed))
	quit()
