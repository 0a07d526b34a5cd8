from functools import cache

import pytest

from carsim.app.audition.looped_drive import built_in_lap
from carsim.audio.packs.pack import load_pack
from tools.benchmarks.sound_server import sound_server

built_in = cache(load_pack)


@pytest.fixture
def server(monkeypatch):
    """A private PulseAudio as the only output."""
    with sound_server() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(params=["inline4", "v8", "v12", "kart", "rally", "truck"])
def pack(request):
    """Each built-in pack."""
    return built_in(request.param)


@pytest.fixture
def packs():
    return {name: built_in(name) for name in ("inline4", "v8", "v12")}


@pytest.fixture(scope="session")
def lap():
    return built_in_lap().cues


@pytest.fixture
def v8():
    return built_in("v8")
