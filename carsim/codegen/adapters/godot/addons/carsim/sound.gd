class_name CarsimSoundPlayer
extends Node3D
## Plays a sound pack from carsim for its parent, a [CarsimCar]: engine, tires, wind and impacts.

const Car := preload("car.gd")
const Voice := preload("sound_voice.gd")
const SOFTEST_KNOCK_MPS := 0.8
## One impact lasts for several steps. This pause makes it play only once.
const KNOCK_REST_S := 0.09
const LOOSE_SURFACES: Array[String] = ["dirt", "grass", "sand"]
## A positional car is at full volume within this distance.
const NEAR_M := 8.0

@export_file("*.json") var pack_file := ""
## Plays the sound in 3D, from the car's position. Turn it off for the player's own car. In a scene
## without a camera, the sound is not positional.
@export var positional := true
@export var bus := &"Master"

var _loops: Array[Voice] = []
var _shots: Dictionary[String, Voice] = {}
var _period_s := 1.0
var _time_s := 0.0
var _knock_rest_s := 0.0
var _impacts_mps := 0.0
var _had_burst := false
var _drift_level := 0

@onready var _car: Car = get_parent()


func _ready() -> void:
	process_physics_priority = 200  # after the car
	_car.landed.connect(func(_air_s: float, speed_mps: float) -> void: _shoot("landing", speed_mps))
	_car.shifted.connect(func(_gear: int) -> void: _shoot("shift"))
	_car.jumped.connect(_shoot.bind("jump"))
	_load.call_deferred()


func _physics_process(delta: float) -> void:
	_time_s = fmod(_time_s + delta, _period_s)
	var cue := _cue()
	# Lock the mixer, so that all the new pitches take effect in the same block of audio.
	AudioServer.lock()
	for loop in _loops:
		loop.follow(cue)
	AudioServer.unlock()
	_play_events(delta)


func _load() -> void:
	var manifest: Variant = JSON.parse_string(FileAccess.get_file_as_string(pack_file))
	if manifest is not Dictionary:
		push_error('carsim: "%s" is not the sound.json of an export.' % pack_file)
		return
	_period_s = manifest.time_s_period
	for entry: Dictionary in manifest.loops:
		_loops.append(Voice.new(entry, pack_file.get_base_dir(), _add_player()))
	for entry: Dictionary in manifest.shots:
		_shots[entry.on] = Voice.new(entry, pack_file.get_base_dir(), _add_player())
	var cue := _cue()
	AudioServer.lock()
	for loop in _loops:
		loop.start(cue)
	AudioServer.unlock()


func _add_player() -> Node:
	var player: Node
	if positional and is_inside_tree() and get_viewport().get_camera_3d():
		var placed := AudioStreamPlayer3D.new()
		placed.unit_size = NEAR_M
		placed.max_db = 0.0
		placed.attenuation_filter_db = 0.0
		player = placed
	else:
		player = AudioStreamPlayer.new()
	player.set(&"bus", bus)
	add_child(player)
	return player


## The values that the pack's curves read. A missing field counts as 0.
func _cue() -> Dictionary:
	var state := _car.rig.car
	var engine_load := state.engine_load
	# A car with an acceleration curve cruises on its rev limiter. Don't let it stutter there.
	if state.limiter_s > 0.0 and _car.rig.model.tune.drivetrain.acceleration_curve[0].x >= 0.0:
		engine_load = absf(state.throttle)
	var cue := {
		"time_s": _time_s,
		"rpm": state.rpm,
		"load": 0.0 if state.shift_s > 0.0 else engine_load,
		"speed_mps": state.speed_mps,
		"scraping": float(state.scraping),
		"boosting": state.boosting,
	}
	for index in 4:
		var kind := _car.wheel_surface_kind(index)
		if not kind:
			continue
		var wheel := state.wheels[index]
		var slip := "dirt_slip_mps" if kind in LOOSE_SURFACES else "slip_mps"
		_add(cue, "ice_slip_mps" if kind == "ice" else slip, absf(wheel.slip_mps) / 4.0)
		_add(cue, "asphalt" if kind == "boost" else kind, 0.25)
		_add(cue, "boost", 0.25 if _car.rig.surfaces[wheel.surface].boost else 0.0)
	return cue


static func _add(cue: Dictionary, field: String, amount: float) -> void:
	cue[field] = cue.get(field, 0.0) + amount


func _play_events(delta: float) -> void:
	var state := _car.rig.car
	var absorbed_mps := state.impacts_mps - _impacts_mps
	_knock_rest_s -= delta
	if absorbed_mps > SOFTEST_KNOCK_MPS and _knock_rest_s <= 0.0:
		_knock_rest_s = KNOCK_REST_S
		_shoot("impact" if state.scraping or absorbed_mps > 4.0 else "bump_stop", absorbed_mps)
	if state.burst_s > 0.0 and not _had_burst:
		_shoot("burst")
	if state.drift_level > _drift_level:
		_shoot("drift_level")
	_impacts_mps = state.impacts_mps
	_had_burst = state.burst_s > 0.0
	_drift_level = state.drift_level


func _shoot(event: String, strength_mps := 1.0) -> void:
	if event in _shots and strength_mps > 0.0:
		_shots[event].start({"strength_mps": strength_mps})
