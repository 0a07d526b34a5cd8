"""The tests that need Linux: its virtual screen, sound server, shell, signals or file names.

On Windows and macOS, conftest.py leaves them out. Every other test runs there too.
"""

import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parent

FIXTURES = {"display", "no_display", "no_opengl", "server"}
FILES = (
    "app/drive/test_main_window.py",
    "app/input/test_pad_mapping.py",
    "app/window/test_closing.py",
    "audio/test_live.py",
    "cli/test_process.py",
    "test_compiler.py",
    "tools/test_engine_set_up.py",
    "tools/test_set_up.py",
)
SINGLE_TESTS = {
    "api/test_lab_functions.py": ["a_report_is_a_table_that_escapes_names"],
    "app/replay/test_viewer.py": ["without_a_display"],
    "app/window/test_shell.py": ["without_a_display"],
    "audio/test_audition_command.py": ["without_a_display"],
    "audio/test_devices.py": ["a_process_that_hangs"],
    "audio/test_driving_sound.py": ["the_doctor_says_when_there_is_no_output"],
    "audio/test_mixer.py": ["a_full_disk"],
    "cli/test_export.py": ["ctrl_c"],
    "cli/test_import.py": ["names_stay_text"],
    "cli/test_missing_devices.py": ["doctor_finds_the_window"],
    "cli/test_report.py": ["a_comparison_gives_json"],
    "cli/test_run.py": ["a_recording_that_did_not_fit"],
    "cli/test_study.py": ["names_stay_text", "a_study_whose_name_is_not_unicode"],
    "codegen/test_folder.py": ["nothing_outside_the_folder"],
    "files/test_reading.py": ["a_missing_file_a_folder_and_a_pipe"],
    "files/test_writing.py": ["a_link_stays", "a_pipe_is_written"],
    "lab/live/test_meter.py": ["a_process_that_is_killed", "its_own_processes"],
    "media/test_encoders.py": ["a_full_disk"],
    "recording/test_damage.py": ["a_killed_drive"],
    "recording/test_telemetry_file.py": ["a_full_disk"],
    "render/test_scene.py": ["without_opengl"],
    "rl/test_envs.py": ["a_fork_of_a_process"],
}
"""How their names begin, after `test_`."""


def needs_linux(what):
    """For a helper that tests call, where the test's name or fixtures don't tell."""
    if sys.platform != "linux":
        pytest.skip(f"{what} needs Linux")


def has_file(path):
    return any(path == TESTS / name for name in FILES)


def has_test(item):
    names = SINGLE_TESTS.get(item.path.relative_to(TESTS).as_posix(), ())
    return (
        has_file(item.path)
        or item.name.removeprefix("test_").startswith(tuple(names))
        or not FIXTURES.isdisjoint(item.fixturenames)
        or "/dev/" in item.name
    )
