"""`carsim compile`: fills the cache of compiled code, so that no other command has to wait."""

from typing import Annotated

from typer import Option

from carsim.cli.progress import progress_bar
from carsim.errors import InputError

WindowOnly = Annotated[
    bool, Option("--window-only", help="Compile only what the playground needs to open.")
]
Workers = Annotated[
    int | None,
    Option("--workers", metavar="N", min=1, help="How many processes. Default: one for each core."),
]


def compile_all(window_only: WindowOnly = False, workers: Workers = None) -> None:
    """Compile the physics, drivers and sound now, so that no later command waits for it."""
    from tempfile import TemporaryFile

    from carsim.files.folders import cache_folder
    from carsim.precompile import jobs, run_jobs

    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=cache_folder()).close()
    except OSError as error:
        raise InputError(
            f"Cannot save compiled code in {cache_folder()}: {error.strerror}. "
            "Set CARSIM_CACHE to a folder that you can write to."
        ) from None
    work = jobs(window_only=window_only)
    with progress_bar("Compiling", sum(map(len, work)), counted=True) as advance:
        run_jobs(work, advance, workers or 0)
