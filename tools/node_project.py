"""Runs JavaScript beside the `three` export's code, with the packages that `engines` installed."""

import json
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import engines

from carsim.codegen.targets.three import adapter_code

BROWSER = Path(__file__).with_name("browser.js")
TIMEOUT_S = 900


def write_adapter(folder: Path) -> Path:
    """An export without a car or a gym, ready to run."""
    for name, data in adapter_code().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return link_packages(folder)


def link_packages(folder: Path) -> Path:
    if not (folder / "node_modules").exists():
        (folder / "node_modules").symlink_to(engines.node_modules())
    return folder


def run_script(folder: Path, script: Path, *arguments: object) -> Any:
    """Runs a copy in `folder`, beside browser.js. Arguments go in as JSON, and it prints JSON."""
    for file in (script, BROWSER):
        shutil.copy(file, folder)
    done = subprocess.run(
        ["node", script.name, *(json.dumps(each, default=str) for each in arguments)],
        cwd=folder,
        env=os.environ | {"CHROMIUM": str(engines.chromium())},
        capture_output=True,
        text=True,
        timeout=TIMEOUT_S,
    )
    if done.returncode:
        raise RuntimeError(f"{script.name} failed:\n{done.stdout}\n{done.stderr}")
    return json.loads(done.stdout)


@contextmanager
def npm_start(folder: Path) -> Iterator[str]:
    """Yields the address of the page."""
    with subprocess.Popen(
        ["npm", "start"],
        cwd=folder,
        env=os.environ | {"NO_COLOR": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            addresses = (re.search(r"http://localhost:\d+/", line) for line in server.stdout or ())
            if not (address := next(filter(None, addresses), None)):
                raise RuntimeError("`npm start` ended without an address.")
            yield address[0]
        finally:
            os.killpg(server.pid, signal.SIGTERM)
