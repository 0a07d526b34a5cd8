extends Node3D
## The exported car in the exported gym.

const Car := preload("../addons/carsim/car.gd")
const PlayerInput := preload("../addons/carsim/player_input.gd")
const Gym := preload("gym.gd")
const Hud := preload("hud.gd")
const ACTIONS := {
	&"demo_restart": [[KEY_R], [JOY_BUTTON_Y], []],
	&"demo_recover": [[KEY_F], [JOY_BUTTON_B], []],
	&"demo_next_spawn": [[KEY_N], [JOY_BUTTON_DPAD_RIGHT], []],
	&"demo_help": [[KEY_F1], [JOY_BUTTON_BACK], []],
}
## When a new export changes one of these, the demo starts again.
const ASSETS: Array[String] = ["res://car.glb", "res://demo/gym.glb", "res://sound/sound.json"]

var _spawn := 0
var _asset_times := _read_asset_times()

@onready var car: Car = $Car
@onready var _gym: Gym = $Gym
@onready var _hud: Hud = $Hud


func _ready() -> void:
	PlayerInput.add_actions(ACTIONS)
	if Gym.Model.draws_in_software():
		get_viewport().msaa_3d = Viewport.MSAA_DISABLED
	restart()


func _physics_process(_delta: float) -> void:
	if Input.is_action_just_pressed(&"demo_next_spawn"):
		_spawn = (_spawn + 1) % _gym.spawns.size()
		_hud.say(str(_gym.spawns[_spawn].name))
		restart()
	elif Input.is_action_just_pressed(&"demo_restart") or car.position.y < _gym.lost_below_m:
		restart()
	elif Input.is_action_just_pressed(&"demo_recover") and not car.recover():
		restart()
	if Input.is_action_just_pressed(&"demo_help"):
		_hud.shows_help = not _hud.shows_help
	if Engine.get_physics_frames() % 60 == 0 and _read_asset_times() != _asset_times:
		get_tree().reload_current_scene.call_deferred()


func restart() -> void:
	var spawn: Dictionary = _gym.spawns[_spawn]
	_gym.reset_props()
	car.place(Gym.vector(spawn.position), Gym.vector(spawn.heading))


static func _read_asset_times() -> Array[int]:
	var times: Array[int] = []
	for path in ASSETS:
		times.append(FileAccess.get_modified_time(path) if FileAccess.file_exists(path) else 0)
	return times
