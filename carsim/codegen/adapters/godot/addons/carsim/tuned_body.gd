@tool
@icon("icon.svg")
class_name CarsimTunedBody
extends RigidBody3D
## A rigid body whose mass, inertia and collision shape come from a carsim tune.
##
## [member tune_file] overrides the default values, and [member overrides] overrides both.

## The tune has changed, and is in use.
signal tuned
## A file or a value was refused. The car keeps its last good tune.
signal tune_failed(message: String)

const Core := preload("core.gd")
const Hull := preload("hull.gd")
const WATCH_EVERY_S := 0.25
const MAX_TUNE_BYTES := 1 << 20

## A tune.json from carsim. With none, the car has the default tune.
@export_file("*.json") var tune_file := "":
	set(path):
		tune_file = path
		if _is_loaded:
			reload_tune()
## Reloads the tune file whenever it changes. This has no effect in an exported game.
@export var watch_tune_file := true
## This car's own values by dotted key. The inspector keeps your changes here.
@export_storage var overrides := {}:
	set(values):
		overrides = values
		if _is_loaded and not is_same(values, _applied_overrides):
			_report(_apply(_file_values, overrides))

## The simulation's data: [code]rig.car[/code] is the state, and [code]rig.model[/code] the size.
## Its axes are x forward, y left and z up.
var rig := Core.CarsimRig.new()
## Why the last change of the tune was refused, or "".
var tune_error := ""

var _is_loaded := false
var _applied_overrides := {}
var _file_text := ""
var _file_values := {}
var _unwatched_s := 0.0
var _hull := CollisionShape3D.new()


func _init() -> void:
	add_child(_hull, false, INTERNAL_MODE_FRONT)


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_load_once()  # before its children are ready
	elif what == NOTIFICATION_READY:
		set_process(OS.has_feature("editor") or is_processing())
	elif what == NOTIFICATION_PROCESS and watch_tune_file and OS.has_feature("editor"):
		_unwatched_s += get_process_delta_time()
		if _unwatched_s >= WATCH_EVERY_S:
			_unwatched_s = 0.0
			if _read_file() != _file_text:
				reload_tune()


func _validate_property(property: Dictionary) -> void:
	if property.name in ["mass", "inertia", "physics_material_override"]:
		property.usage = PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_READ_ONLY


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray([tune_error] if tune_error else [])


## The value of a parameter, such as "inertia.pitch".
func get_parameter(key: String) -> Variant:
	_load_once()
	return overrides[key] if key in overrides else _inherited(key)


## Changes one parameter of this car. Returns "", or why the value was refused.
func set_parameter(key: String, value: Variant) -> String:
	return set_parameters({key: value})


## Changes several parameters. Returns "", or why they were refused. Then none is changed.
func set_parameters(values: Dictionary) -> String:
	_load_once()
	var wanted := overrides.merged(_flattened(values), true)
	var error := _apply(_file_values, wanted)
	# In the editor, keep invalid values too: a curve or a size is often invalid during an edit.
	if Engine.is_editor_hint():
		for key: String in wanted.keys():
			if is_same(wanted[key], _inherited(key)):
				wanted.erase(key)
		overrides = wanted
	elif not error:
		overrides = wanted
	return _report(error)


## Reads [member tune_file] again. Returns "", or why it was refused.
func reload_tune() -> String:
	if not _is_loaded:
		_is_loaded = true
		_apply({}, {})  # in case the file is refused
	_file_text = _read_file()
	var json := JSON.new()
	var error := ""
	if not _file_text.strip_edges():
		error = "it is missing, empty or larger than 1 MB."
	elif json.parse(_file_text) != OK:
		error = "line %d: %s." % [json.get_error_line() + 1, json.get_error_message()]
	elif json.data is not Dictionary:
		error = 'it must hold keys and values, as in {"inertia.pitch": 4}.'
	else:
		var values: Dictionary = json.data
		error = _apply(_flattened(values), overrides)
	return _report("%s: %s" % [tune_file, error] if error and tune_file else error)


func _load_once() -> void:
	if not _is_loaded:
		reload_tune()


func _read_file() -> String:
	if not tune_file:
		return "{}"
	var file := FileAccess.open(tune_file, FileAccess.READ)
	return file.get_as_text() if file and file.get_length() <= MAX_TUNE_BYTES else ""


## A parameter's value without this car's overrides.
func _inherited(key: String) -> Variant:
	if key in _file_values:
		return _file_values[key]
	for parameter: Dictionary in Core.PARAMETERS:
		if parameter.key == key:
			return parameter.default
	return null


func _apply(from_file: Dictionary, own: Dictionary) -> String:
	var error := Core.load_tune(rig, from_file.merged(own, true))
	if error:
		return error
	_file_values = from_file
	_applied_overrides = own
	mass = rig.model.tune.body.mass_kg
	inertia = Core.to_y_up(rig.model.inertia) * mass
	physics_material_override = PhysicsMaterial.new()
	physics_material_override.friction = rig.model.tune.body.friction
	var points := Hull.corners(rig.model.hull)
	var shape := _hull.shape as ConvexPolygonShape3D
	if not shape or shape.points != points:
		shape = ConvexPolygonShape3D.new()
		shape.points = points
		_hull.shape = shape
	tuned.emit()
	return ""


func _report(error: String) -> String:
	if error and not Engine.is_editor_hint():
		push_error("carsim: " + error)
	tune_error = error
	update_configuration_warnings()
	if error:
		tune_failed.emit(error)
	return error


## Flattens nested tables into dotted keys.
static func _flattened(table: Dictionary, prefix := "") -> Dictionary:
	var values := {}
	for part: Variant in table:
		var key := prefix + str(part).to_lower()
		if table[part] is Dictionary and table[part]:
			var inner: Dictionary = table[part]
			values.merge(_flattened(inner, key + "."), true)
		else:
			values[key] = table[part]
	return values
