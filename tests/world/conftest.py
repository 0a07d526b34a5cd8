import pytest

from carsim.errors import InputError
from carsim.world.gym_file import load_gym


@pytest.fixture
def read(tmp_path):
    """Loads a gym from the text of its file."""

    def read(text):
        path = tmp_path / "my.toml"
        path.write_text(text, encoding="utf-8")
        return load_gym(path)

    return read


@pytest.fixture
def refusal(read):
    """The message with which a gym's text is refused."""

    def refusal(text):
        with pytest.raises(InputError) as caught:
            read(text)
        assert "my.toml" in str(caught.value)
        return str(caught.value)

    return refusal
