"""Gives the generators of `random`, NumPy and PyTorch other seeds, wherever they are made."""

from __future__ import annotations

import importlib.util
import os
import sys
import zlib
from typing import Any, Callable

Reseed = Callable[[Any], Any]


class Seeds:
    """Under a `shift` of 0, a seed stays, and a generator without one gets the same in every run.

    Under any other, the editable code's seeds count only by their order, so a change that merely picks
    another one scores exactly as its base does. `shared` are those that it must share with the measure.
    """

    def __init__(
        self, shift: int, shared: list[int], origin: Callable[[], str], note: Callable[[int, str], None]
    ) -> None:
        self._shift, self._shared, self._origin, self._note = shift, shared, origin, note
        self._own: dict[int, int] = {}
        self._given: set[int] = set()
        self._unseeded = 0
        # Each child of a measure must draw other numbers than its siblings, so only the first is pinned.
        self.pins = os.environ.setdefault("HARNESS_SEEDED", str(os.getpid())) == str(os.getpid())

    def __call__(self, seed: Any) -> Any:
        if seed is None and self.pins:
            self._unseeded += 1
            return self._made("none", self._unseeded)
        if isinstance(seed, (str, bytes)):
            number = zlib.crc32(repr(seed).encode())
        elif hasattr(seed, "__index__") and not getattr(seed, "shape", ()):
            number = seed.__index__()
        else:
            return seed
        if number in self._given:  # one library hands it on to another
            return seed
        origin = self._origin()
        self._note(number, origin)
        if not self._shift:
            return seed
        if origin != "measure" and number not in self._shared:
            return self._made("own", self._own.setdefault(number, len(self._own)))
        return self._made("seed", number)

    def _made(self, kind: str, number: int) -> int:
        seed = zlib.crc32(f"{self._shift} {kind} {number}".encode()) >> 1
        self._given.add(seed)
        return seed


def _first_argument(real: Any, reseed: Reseed, is_method: bool = False) -> Any:
    def function(*args: Any, **kwargs: Any) -> Any:
        keyword = next((name for name in ("a", "seed") if name in kwargs), "")
        if keyword:
            return real(*args, **{**kwargs, keyword: reseed(kwargs[keyword])})
        own, rest = args[:is_method], args[is_method:]
        return real(*own, reseed(rest[0] if rest else None), *rest[1:], **kwargs)

    return function


def _subclass(real: Any, **methods: Any) -> Any:
    """A class written in C takes no new method. Its instances must still count as those of its stand-in."""
    meta = type("Reseeded", (type(real),), {"__instancecheck__": lambda _, one: isinstance(one, real)})
    return meta(real.__name__, (real,), {"__module__": real.__module__, **methods})


def _random(module: Any, reseed: Reseed) -> None:
    module.Random.seed = _first_argument(module.Random.seed, reseed, True)
    module.seed = module._inst.seed
    module.seed()


def _numpy(module: Any, reseed: Reseed) -> None:
    for name in ("seed", "default_rng"):
        setattr(module, name, _first_argument(getattr(module, name), reseed))
    real = module.RandomState
    module.RandomState = _subclass(real, __init__=_first_argument(real.__init__, reseed, True))
    made = module.Generator

    def generator(self: Any, bits: Any) -> None:
        entropy = getattr(getattr(bits, "_seed_seq", None), "entropy", None)
        seed = reseed(entropy) if isinstance(entropy, int) and not bits._seed_seq.spawn_key else entropy
        made.__init__(self, bits if seed is entropy else type(bits)(seed))

    module.Generator = _subclass(made, __init__=generator)
    module.seed()


def _torch(module: Any, reseed: Reseed) -> None:
    module.manual_seed = module.random.manual_seed = _first_argument(module.manual_seed, reseed)
    real = module.Generator
    module.Generator = _subclass(real, manual_seed=_first_argument(real.manual_seed, reseed, True))
    seed = reseed(None)
    if seed is not None:
        module.manual_seed(seed)


_LIBRARIES = {"random": _random, "numpy.random": _numpy, "torch": _torch}


class _AfterImport:
    def __init__(self, reseed: Reseed) -> None:
        self._reseed, self.waiting = reseed, dict(_LIBRARIES)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        patch = self.waiting.pop(name, None)
        spec: Any = patch and importlib.util.find_spec(name)
        if patch and spec and spec.loader:
            load = spec.loader.exec_module

            def exec_module(module: Any) -> None:
                load(module)
                patch(module, self._reseed)

            spec.loader.exec_module = exec_module
        return spec


def watch(reseed: Reseed) -> None:
    finder = _AfterImport(reseed)
    for name in [name for name in _LIBRARIES if name in sys.modules]:
        finder.waiting.pop(name)(sys.modules[name], reseed)
    sys.meta_path.insert(0, finder)
