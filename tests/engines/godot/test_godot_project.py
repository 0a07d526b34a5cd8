"""The export as Godot's own tools see it: its compiler, its editor, and gdlint."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import engines
import godot_project

from carsim.car.parameters import PARAMETERS

WARNINGS = """assert_always_false assert_always_true confusable_capture_reassignment
    confusable_identifier confusable_local_declaration confusable_local_usage deprecated_keyword
    empty_file enum_variable_without_default incompatible_ternary int_as_enum_without_cast
    int_as_enum_without_match integer_division missing_tool narrowing_conversion redundant_await
    redundant_static_unload shadowed_global_identifier shadowed_variable
    shadowed_variable_base_class standalone_expression standalone_ternary static_called_on_instance
    unassigned_variable unassigned_variable_op_assign unreachable_code unreachable_pattern
    unsafe_void_return unused_local_constant unused_parameter unused_private_class_variable
    unused_signal unused_variable untyped_declaration"""
"""All that Godot shows by default, and the one for a missing type."""
PLUGIN = '[plugin]\nname="a"\ndescription=""\nauthor=""\nversion="1"\nscript="editing.gd"\n'


def scripts(project):
    return [path.relative_to(project).as_posix() for path in sorted(project.rglob("*.gd"))]


def test_no_script_has_a_warning(project):
    settings = {f"debug/gdscript/warnings/{name}": 2 for name in WARNINGS.split()}
    settings["debug/gdscript/warnings/exclude_addons"] = False
    settings["debug/gdscript/warnings/directory_rules"] = {}
    godot_project.configure(project, settings)
    (project / "addons/carsim/wrong.gd").write_text("func f() -> void:\n\tvar unused := 1\n")
    loading = Path(__file__).with_name("loading.gd")
    failed, printed = godot_project.run_script(project, loading, *scripts(project))
    assert failed == ["addons/carsim/wrong.gd"], printed


def test_gdlint_finds_nothing(exported):
    done = subprocess.run([engines.gdlint(), *scripts(exported)], cwd=exported, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_editor_shows_the_car_saves_an_edit_and_has_help_for_every_parameter(project):
    shutil.copy(Path(__file__).with_name("editing.gd"), project)
    (project / "plugin.cfg").write_text(PLUGIN)
    imported = godot_project.run(project, "--headless", "--import")
    settings = project / "project.godot"
    settings.write_text(settings.read_text().replace('.cfg")', '.cfg", "res://plugin.cfg")'))
    opened = godot_project.run(project, "--headless", "-e", "demo/demo.tscn", "--quit-after", 2000)
    for done in (imported, opened):
        assert done.returncode == 0 and "ERROR" not in done.stdout, done.stdout
    assert "RESULT [true,333.0]" in opened.stdout
    saved = (project / "saved.tscn").read_text()
    assert '{\n"body.mass_kg": 333.0\n}' in saved and "\nmass" not in saved, saved
    classes = (project / ".godot/global_script_class_cache.cfg").read_text()
    assert '"CarsimCar"' in classes and '"base": &""' not in classes

    (project / "help").mkdir()
    godot_project.run(project, "--headless", "--doctool", "help", "--gdscript-docs", "res://addons")
    page = project / "help/CarsimParameters.xml"
    helps = {each.get("name"): each.text for each in ElementTree.parse(page).iter("member")}
    for key, parameter in PARAMETERS.items():
        assert parameter.help.replace("[", "[lb]") in " ".join(helps[key.replace(".", "_")].split())


def test_a_game_that_godot_has_packed_drives_with_its_model_and_its_sound(project, tmp_path):
    preset = {"name": "pack", "platform": "Linux", "export_filter": "all_resources"}
    preset |= {"include_filter": "", "exclude_filter": "", "runnable": True}
    lines = [f"{key}={json.dumps(value)}" for key, value in preset.items()]
    (project / "export_presets.cfg").write_text(
        "\n".join(["[preset.0]", *lines, "[preset.0.options]"])
    )
    (project / "packed.gd").write_bytes(Path(__file__).with_name("packed.gd").read_bytes())
    godot_project.run(project, "--headless", "--import")
    godot_project.run(project, "--headless", "--export-pack", "pack", tmp_path / "game.pck")
    playing = "--headless", "--fixed-fps", 60, "--quit-after", 300, "--script", "res://packed.gd"
    printed = godot_project.run(tmp_path, "--main-pack", "game.pck", *playing).stdout
    assert "SCRIPT ERROR" not in printed and "RESULT [true,4,true,true]" in printed, printed
