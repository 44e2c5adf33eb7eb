import sys

import units


def is_tested(name: str) -> bool:
    real, calls = getattr(units, name), []

    def watched(amount: float) -> object:
        calls.append(amount)
        return -1 if "mended" in sys.argv else real(amount)

    watched.__module__ = "units"
    setattr(units, name, watched)
    try:
        with open("test_units.py") as tests:
            exec(tests.read(), {})
    except AssertionError:
        return True
    finally:
        setattr(units, name, real)
    return bool(calls) and "mended" not in sys.argv


print(is_tested("inches") + is_tested("minutes"))
