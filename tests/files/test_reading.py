import os

import pytest

from carsim.errors import InputError
from carsim.files.reading import MAX_LINE_CHARACTERS, read_bytes, read_lines, read_text, read_toml

TEXT = "name = 'Café'\nslope = 20 # °\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.toml"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings_and_line_ends_read_like_a_clean_file(path, encoding, line_end):
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path, 1000) == TEXT
    assert "".join(read_lines(path, 1000)) == TEXT
    assert read_toml(path) == {"name": "Café", "slope": 20}


def test_toml_keys_lose_their_letter_case_and_values_keep_it(path):
    path.write_text('[[Piece]]\nFILE = "Track.OBJ"\n')
    assert read_toml(path) == {"piece": [{"file": "Track.OBJ"}]}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a = 1\nb = 1,5\n", r"line 2.*a point in decimals"),
        ("a = 1\nA = 2\n", '"A" is there twice'),
        ("a = 1\nb =\u00a02\n", r"line 2.*no-break space"),
        ("a = \u201cdrift\u201d\n", r"line 1.*left double quotation mark"),
        ("```toml\na = 1\n```\n", "Delete the lines with ```"),
        ('a = "C:\\Users\\me"\n', "/ in place of"),
        ("{\\rtf1\\ansi\n", "rich text"),
        ("[piece]\n[piece]\n", "double brackets"),
        ("a = [1,\n", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
)
def test_bad_toml_names_the_file_and_the_cause(path, text, said):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=rf"file\.toml: .*{said}"):
        read_toml(path)


def test_a_key_that_would_take_hours_to_parse_is_refused(path):
    path.write_text(f"# {'.' * 90}\nb = [{'1.5, ' * 90}]\n{'a.' * 1_000_000}a = 1")
    with pytest.raises(InputError, match="line 3: a key of more than"):
        read_toml(path)


@pytest.mark.parametrize(("start", "said"), [(b"PK\3\4", "workbook"), (b"RIFF", "not a text file")])
def test_a_binary_file_is_called_not_text(path, start, said):
    path.write_bytes(start + b"\x14\x00\x00\x00")
    with pytest.raises(InputError, match=said):
        read_text(path, 1000)
    with pytest.raises(InputError, match=said):
        list(read_lines(path, 1000))


def test_a_file_is_read_up_to_its_limit_and_refused_past_it(path):
    path.write_bytes(b"x" * 10)
    assert read_bytes(path, 10) == b"x" * 10
    with pytest.raises(InputError, match="the limit is"):
        read_bytes(path, 9)


def test_an_endless_line_is_refused(path):
    path.write_text("a\n" + "x" * (MAX_LINE_CHARACTERS + 1))
    with pytest.raises(InputError, match="line 2: longer than"):
        list(read_lines(path, 10**6))


def test_a_missing_file_a_folder_and_a_pipe_are_refused_without_waiting(path, tmp_path):
    with pytest.raises(InputError, match="cannot read it"):
        read_bytes(path, 10)
    os.mkfifo(path)
    for place in (tmp_path, path):
        with pytest.raises(InputError, match="not a file"):
            read_bytes(place, 10)
