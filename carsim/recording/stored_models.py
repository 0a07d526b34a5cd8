"""Cars' models in recordings. A file holds its own, and the library's runs share theirs."""

from collections.abc import Iterable, Mapping

from carsim.car.tune import MODEL
from carsim.meshes.model_file import recorded_hash
from carsim.parameters import Value
from carsim.recording.container import Packer, message
from carsim.recording.messages import Setting, Topic


def model_chunk(digest: str, archive: bytes, tick: int) -> bytes:
    return Packer(level=1).chunk(
        [message(Topic.MODEL, tick, digest.encode() + archive)], tick, tick
    )


def models_used(first: Mapping[str, Value], settings: Iterable[Setting]) -> dict[str, str]:
    """The place of each, by its hash. `first` is the header's tune."""
    tunes = (tune for s in settings for tune in (s.tune, *(own.tune for own in s.own_tunes)))
    places = dict.fromkeys(str(tune.get(MODEL, first.get(MODEL))) for tune in tunes)
    return {digest: place for place in places if (digest := recorded_hash(place))}
