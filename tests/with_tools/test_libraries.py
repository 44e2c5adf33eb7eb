"""The probe `behaviour` in projects that use pytest or NumPy, where those are installed."""

import importlib.util
import unittest

from shortened import RIGHT, WRONG, Shortened


class Libraries(Shortened):
    @unittest.skipUnless(importlib.util.find_spec("pytest"), "pytest is not installed")
    def test_the_calls_of_a_guard_under_pytest(self):
        tests = (
            "from work import total\ndef test_it():\n    assert total([{'pence': 100, 'vat': 5}]) == 105\n"
        )
        self.lay({"test_work.py": tests})
        self.start(RIGHT, "", "- Guard: python3 -m pytest -q\n")
        self.differs(WRONG, '"vat": 0')

    @unittest.skipUnless(importlib.util.find_spec("numpy"), "NumPy is not installed")
    def test_numpy_arrays(self):
        work = "import numpy\ndef size(x):\n    return %s\n"
        use = "import numpy, work\nwork.size(numpy.array([[1.5, 0.2, 4.0], [2.5, 7.0, 3.0]]))\n"
        self.start(work % "numpy.abs(x).sum(axis=-1)", use, run="python3 use.py")
        self.differs(work % "x.sum(axis=-1)", r"size\(array\(.*-")
        self.agrees(work % "numpy.sqrt(x * x) @ numpy.ones(x.shape[-1])")

    @unittest.skipUnless(importlib.util.find_spec("numpy"), "NumPy is not installed")
    def test_a_library_may_refuse_odd_data_where_answers_may_change(self):
        work = "import numpy\ndef middle(xs):\n    return %s\n"
        use = "import work\nwork.middle([1.5, 0.2, 4.0])\n"
        self.start(work % "sum(xs)", use, "- Behaviour: may change\n", run="python3 use.py")
        found = self.judged({"work.py": work % "float(numpy.gradient(xs)[0])"})
        self.assertRegex(found["behaviour"], "^WARN .*now fails where it gave an answer")
