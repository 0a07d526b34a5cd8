class_name CarsimPlayerInput
extends Node
## Drives its parent, a [CarsimCar], with the keyboard and a gamepad, as carsim does.
##
## To change a key, add the action to the project's Input Map. This node adds any missing actions.

const Car := preload("car.gd")
## For each action: keys, gamepad buttons, and a gamepad axis with its direction.
const ACTIONS := {
	&"car_throttle": [[KEY_W, KEY_UP], [], [JOY_AXIS_TRIGGER_RIGHT, 1]],
	&"car_brake": [[KEY_S, KEY_DOWN], [], [JOY_AXIS_TRIGGER_LEFT, 1]],
	&"car_left": [[KEY_A, KEY_LEFT], [], [JOY_AXIS_LEFT_X, -1]],
	&"car_right": [[KEY_D, KEY_RIGHT], [], [JOY_AXIS_LEFT_X, 1]],
	&"car_handbrake": [[KEY_SPACE], [JOY_BUTTON_A], []],
	&"car_boost": [[KEY_SHIFT], [], [JOY_AXIS_LEFT_Y, -1]],
	&"car_jump": [[KEY_Q, KEY_SEMICOLON], [], [JOY_AXIS_LEFT_Y, 1]],
	&"car_nose_down": [[KEY_I], [], [JOY_AXIS_RIGHT_Y, -1]],
	&"car_nose_up": [[KEY_K], [], [JOY_AXIS_RIGHT_Y, 1]],
	&"car_roll_left": [[KEY_J], [], [JOY_AXIS_RIGHT_X, -1]],
	&"car_roll_right": [[KEY_L], [], [JOY_AXIS_RIGHT_X, 1]],
	&"car_yaw_left": [[KEY_U], [JOY_BUTTON_LEFT_SHOULDER], []],
	&"car_yaw_right": [[KEY_O], [JOY_BUTTON_RIGHT_SHOULDER], []],
}
const DEAD_ZONE := 0.12
const STANDSTILL_MPS := 0.6
## After braking to a stop, the player has this long to release the brake before the car reverses.
const REVERSE_DELAY_S := 0.25
## Driving keys pressed this soon after a hop don't rotate the car in the air.
const GRACE_S := 0.25

## With keys, the time from centre to full lock. A stick steers at once.
@export_range(0.0, 1.0, 0.01, "suffix:s") var steer_in_s := 0.16
## With keys, the time from full lock back to centre.
@export_range(0.0, 1.0, 0.01, "suffix:s") var steer_out_s := 0.08

var _steers_by_key := true
var _is_reversing := false
var _is_braking := false
var _stopped_s := 0.0
var _pressed_in_flight := {}

@onready var _car: Car = get_parent()


## Adds each action that is missing from the Input Map. The format is that of [constant ACTIONS].
static func add_actions(actions: Dictionary) -> void:
	for action: StringName in actions:
		if InputMap.has_action(action):
			continue
		InputMap.add_action(action, DEAD_ZONE)
		for key: Key in actions[action][0]:
			var press := InputEventKey.new()
			press.physical_keycode = key
			InputMap.action_add_event(action, press)
		for button: JoyButton in actions[action][1]:
			var press := InputEventJoypadButton.new()
			press.device = -1
			press.button_index = button
			InputMap.action_add_event(action, press)
		if actions[action][2]:
			var motion := InputEventJoypadMotion.new()
			motion.device = -1
			motion.axis = actions[action][2][0]
			motion.axis_value = actions[action][2][1]
			InputMap.action_add_event(action, motion)


func _ready() -> void:
	add_actions(ACTIONS)


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(&"car_left") or event.is_action_pressed(&"car_right"):
		_steers_by_key = event is not InputEventJoypadMotion


func _physics_process(delta: float) -> void:
	_work_pedals(_level(&"car_throttle"), _level(&"car_brake"), delta)
	var wanted := Input.get_axis(&"car_left", &"car_right")
	_car.steer = _smoothed(_car.steer, wanted, delta) if _steers_by_key else wanted
	_car.handbrake = _level(&"car_handbrake")
	_car.boost = float(_level(&"car_boost") >= 0.5)
	_car.jump = float(_level(&"car_jump") >= 0.5)
	_car.air_roll = Input.get_axis(&"car_roll_left", &"car_roll_right")
	_car.air_pitch = _turn(&"car_nose_down", &"car_throttle") - _turn(&"car_nose_up", &"car_brake")
	_car.air_yaw = _turn(&"car_yaw_left", &"car_left") - _turn(&"car_yaw_right", &"car_right")


## Holding the brake at a standstill makes the car reverse.
func _work_pedals(go: float, stop: float, delta: float) -> void:
	var is_still := _car.grounded > 0 and _car.speed_mps < STANDSTILL_MPS
	var is_backing := _car.grounded > 0 and _car.forward_mps < -0.8 * _car.speed_mps
	_stopped_s = _stopped_s + delta if is_still and _is_braking else 0.0
	if stop == 0.0 or go > 0.0 or _car.forward_mps > 2.0 * STANDSTILL_MPS:
		_is_reversing = false
	elif _is_braking:
		_is_reversing = _stopped_s >= REVERSE_DELAY_S
	elif is_still or is_backing:
		_is_reversing = true
	_is_braking = stop > 0.0 and not _is_reversing
	if _is_reversing:
		_car.throttle = -stop
		_car.brake = 0.0
	elif is_backing and not is_still:
		_car.throttle = 0.0
		_car.brake = maxf(go, stop)
	else:
		_car.throttle = go
		_car.brake = stop


func _smoothed(steer: float, wanted: float, delta: float) -> float:
	var is_returning := steer * (wanted - steer) < 0.0
	var goal := 0.0 if steer * wanted < 0.0 else wanted
	var lasts_s := steer_out_s if is_returning else steer_in_s
	return move_toward(steer, goal, delta / maxf(lasts_s, delta))


## A driving key turns the car in the air too, if it was pressed after the wheels left the ground.
func _turn(air_action: StringName, driving_action: StringName) -> float:
	var state := _car.rig.car
	var has_hopped := state.held_s > 0.0 or state.kicks == 1
	if _car.grounded > 0 or (has_hopped and state.air_s < GRACE_S):
		_pressed_in_flight.erase(driving_action)
	elif Input.is_action_just_pressed(driving_action):
		_pressed_in_flight[driving_action] = true
	var driving := _level(driving_action) if driving_action in _pressed_in_flight else 0.0
	return maxf(_level(air_action), driving)


func _level(action: StringName) -> float:
	return Input.get_action_strength(action)
