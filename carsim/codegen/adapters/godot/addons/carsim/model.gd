@tool
class_name CarsimGltfModel
extends Node3D
## Loads a glTF file straight from disk, so that a new export needs no import.
##
## You can replace this node with any model. The car finds the wheels by their names.

@export_file("*.glb", "*.gltf") var file := "":
	set(path):
		file = path
		if is_node_ready():
			_show()

var _scene: Node3D


## Reads the file directly if it exists. The editor and an exported game use Godot's import.
static func load_scene(path: String) -> Node3D:
	var scene := _read(path)
	if scene:
		for part: MeshInstance3D in scene.find_children("*", "MeshInstance3D", true, false):
			part.mesh = _brightened(part.mesh)
	return scene


## Godot draws two kinds of glTF mesh too dark. It computes no normals for a mesh that has none.
## And its Compatibility renderer takes glTF's linear vertex colours for sRGB.
static func _brightened(mesh: ArrayMesh) -> ArrayMesh:
	var wants_srgb := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	var is_dark := false
	for surface in mesh.get_surface_count():
		var format := mesh.surface_get_format(surface)
		is_dark = is_dark or not format & Mesh.ARRAY_FORMAT_NORMAL
		is_dark = is_dark or (wants_srgb and format & Mesh.ARRAY_FORMAT_COLOR)
	if not is_dark:
		return mesh
	var converted := ArrayMesh.new()
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		if not arrays[Mesh.ARRAY_NORMAL]:
			var builder := SurfaceTool.new()
			builder.create_from_arrays(arrays)
			builder.generate_normals()
			arrays = builder.commit_to_arrays()
		if wants_srgb and arrays[Mesh.ARRAY_COLOR]:
			var colors: PackedColorArray = arrays[Mesh.ARRAY_COLOR]
			for index in colors.size():
				colors[index] = colors[index].linear_to_srgb()
			arrays[Mesh.ARRAY_COLOR] = colors
		converted.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		converted.surface_set_material(surface, mesh.surface_get_material(surface))
	return converted


static func _read(path: String) -> Node3D:
	if Engine.is_editor_hint() and not ResourceLoader.exists(path):
		return null
	if Engine.is_editor_hint() or not FileAccess.file_exists(path):
		var packed := load(path) as PackedScene
		return packed.instantiate() if packed else null
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.set_handle_binary_image(GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED)
	if document.append_from_buffer(FileAccess.get_file_as_bytes(path), "", state) != OK:
		push_error("carsim: %s is not a glTF file that Godot can read." % path)
		return null
	for texture: ImageTexture in state.get_images():
		var image := texture.get_image()
		if image and not image.has_mipmaps() and image.generate_mipmaps() == OK:
			texture.set_image(image)
	if not draws_in_software():
		for material: BaseMaterial3D in state.get_materials():
			material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	return document.generate_scene(state)


## Without a graphics card, anisotropic filtering takes many seconds a frame.
static func draws_in_software() -> bool:
	return "llvmpipe" in RenderingServer.get_video_adapter_name()


func _ready() -> void:
	_show()


func _show() -> void:
	if _scene:
		_scene.free()
	_scene = load_scene(file) if file else null
	if _scene:
		add_child(_scene)
