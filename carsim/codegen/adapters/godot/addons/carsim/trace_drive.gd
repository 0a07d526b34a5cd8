extends SubViewport
## Drives a car through one reference trace, in a world of its own. See traces/README.md.

signal finished

const Car := preload("car.gd")
const CONTROLS: Array[String] = [
	"throttle", "brake", "handbrake", "steer", "air_roll", "air_pitch", "air_yaw", "boost", "jump"
]
const SLIDING_MPS := 2.0

## Each figure by name: x is carsim's value, and y is the tolerance.
var figures := {}
var measured := {"top_speed_mps": 0.0, "drift_deg": 0.0, "air_s": 0.0, "height_m": 0.0}
var is_done := false

var _car := Car.new()
var _seconds := 0.0
var _gravity_mps2 := 0.0
var _controls: Array[PackedFloat64Array] = []
var _end := Vector3.ZERO
var _steps := 0


func _init(trace_file: String, tune_file: String) -> void:
	name = trace_file.get_file().get_basename()
	world_3d = World3D.new()
	render_target_update_mode = UPDATE_DISABLED
	var body := StaticBody3D.new()
	body.shape_owner_add_shape(body.create_shape_owner(body), _read(trace_file))
	add_child(body)
	_car.tune_file = tune_file
	_car.watch_tune_file = false
	add_child(_car)


func _ready() -> void:
	var gravity := PhysicsServer3D.AREA_PARAM_GRAVITY
	PhysicsServer3D.area_set_param(world_3d.space, gravity, _gravity_mps2)
	_car.place(Vector3.ZERO)


func _physics_process(delta: float) -> void:
	var time_s := (_steps + 0.5) * delta
	_steps += 1
	_note_most("top_speed_mps", _car.speed_mps)
	_note_most("drift_deg", absf(_car.slip_deg) if _car.speed_mps > SLIDING_MPS else 0.0)
	_note_most("air_s", _car.rig.car.jump_s)
	_note_most("height_m", _car.global_position.y)
	while _controls and _controls[0][0] < time_s:
		var row: PackedFloat64Array = _controls.pop_front()
		for index in CONTROLS.size():
			_car.set(CONTROLS[index], row[index + 1])
	if time_s > _seconds:
		measured.end_error_m = _car.global_position.distance_to(_end)
		measured.upright = _car.global_basis.y.y
		is_done = true
		process_mode = PROCESS_MODE_DISABLED
		finished.emit()


func _note_most(figure: String, value: float) -> void:
	var most: float = measured[figure]
	measured[figure] = maxf(most, value)


## Reads the trace, and returns its ground.
func _read(trace_file: String) -> Shape3D:
	var corners := PackedVector3Array()
	var normals := PackedVector3Array()
	for line in FileAccess.get_file_as_string(trace_file).split("\n", false):
		var words := line.strip_edges().split(" ", true, 1)
		var numbers := words[-1].split_floats(" ")
		match words[0]:
			"seconds":
				_seconds = numbers[0]
			"gravity":
				_gravity_mps2 = numbers[0]
			"figure":
				figures[words[1].get_slice(" ", 0)] = Vector2(numbers[1], numbers[2])
			"controls":
				_controls.append(numbers)
			"path":
				_end = _vector(numbers, 1)
			"triangle":
				for first: int in [0, 6, 3]:  # Godot's faces are clockwise
					corners.append(_vector(numbers, first))
					normals.append(_vector(numbers, first + 9))
	return Car.Ground.triangle_shape(corners, normals)


static func _vector(numbers: PackedFloat64Array, first: int) -> Vector3:
	return Vector3(numbers[first], numbers[first + 1], numbers[first + 2])
