# gdlint: disable=max-file-lines
@tool
@icon("icon.svg")
class_name CarsimParameters
extends "res://addons/carsim/tuned_body.gd"
## Every parameter of the tune as a property: "inertia.pitch" is [member inertia_pitch].
##
## Each property shows the value from the tune file until you change it. The scene stores only your
## changes.

static var _keys := _keys_by_property()

# The properties go here.


func _validate_property(property: Dictionary) -> void:
	super(property)
	if property.name in _keys:
		property.usage &= ~PROPERTY_USAGE_STORAGE


func _property_can_revert(property: StringName) -> bool:
	return property in _keys


func _property_get_revert(property: StringName) -> Variant:
	return _as_property(_inherited(str(_keys[property]))) if property in _keys else null


func _shown(key: String) -> Variant:
	return _as_property(get_parameter(key))


func _edit(key: String, value: Variant) -> void:
	if value is PackedVector2Array:
		var points := []
		for point: Vector2 in value:
			points.append([roundf(point.x * 1e5) / 1e5, roundf(point.y * 1e5) / 1e5])
		value = points
	set_parameter(key, value)


static func _as_property(value: Variant) -> Variant:
	if value is not Array:
		return value
	var points := PackedVector2Array()
	for point: Array in value:
		var parts := PackedFloat64Array(point)
		points.append(Vector2(parts[0], parts[1]))
	return points


static func _keys_by_property() -> Dictionary:
	var keys := {}
	for parameter: Dictionary in Core.PARAMETERS:
		keys[str(parameter.key).replace(".", "_")] = parameter.key
	return keys
