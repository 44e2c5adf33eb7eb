"""Code written for the probes. Names and constants all differ, so that no tool can take a short cut."""

from __future__ import annotations

# It has a trailing space, a semicolon, both quotes and spare parentheses, for the edits that remove them.
SPECIMEN = '''\
"""Price the orders of a small shop."""

import math

RATES = {'standard': 4, "express": 9}


def shipping(weight, method="standard"):
    """What one parcel costs to send."""
    # Heavy parcels pay for each started kilogram.
    price = RATES[method]\x20
    if weight > 2 and method != "express":
        price += math.ceil(weight) - 2
    elif weight <= 0:
        raise ValueError("weight must be positive")
    return (price)


class Basket:
    """The items that one customer has chosen."""

    def __init__(self, items):
        self.items = list(items)
        self.shop = "Café Zoë"  # as on the façade

    def total(self, discount=0):
        amount = 0; weight = 0
        for item in self.items:
            if item.count < 1:
                continue
            amount += item.price * item.count
            weight += item.weight
        while discount > amount:
            discount //= 2
        postage = shipping(
            weight,
            "express" if amount > 100 else "standard",
        )
        return amount - discount + postage
'''

_SECTION = '''

LIMIT_{n} = {limit}


def select_{n}(records, floor={n}):
    """Keep the records of batch {n} that reach the floor."""
    chosen = []
    for record in records:
        # Batch {n} counts an empty record as missing.
        if not record or record["size"] < floor:
            continue
        if record["size"] > LIMIT_{n} and record.get("split"):
            chosen.extend(part for part in record["parts"] if part)
        else:
            chosen.append(record)
    return chosen


class Ledger{n}:
    """The running total of batch {n}."""

    def __init__(self):
        self.total_{n} = 0

    def add(self, text):
        try:
            amount = int(text)
        except ValueError:
            return "not a number in batch {n}: " + text
        while amount > {limit}:
            amount //= 2
        self.total_{n} += amount
        return None
'''


def realistic(lines: int) -> str:
    sections = max(1, round(lines / _SECTION.count("\n")))
    body = "".join(_SECTION.format(n=n, limit=1000 + 7 * n) for n in range(sections))
    return '"""Select and total batches of records."""\n' + body


def indented(block: str) -> str:
    return "".join("    " + row for row in block.splitlines(True))


def statements(stem: str, count: int) -> str:
    return "".join(f"{stem}_{n} = {1000 + n}\n" for n in range(count))


def branches(variable: str, count: int, first: int = 0) -> str:
    """One `if` after another on a variable that already holds a number."""
    return "".join(f"if {variable} > {n}:\n    {variable} -= {n + 1}\n" for n in range(first, first + count))


def function(name: str, body: str = "") -> str:
    return f"def {name}(value):\n" + indented(body + "return value\n")


def tangled_function(name: str, number: int) -> str:
    """Every common kind of decision, nested, so that any notion of complexity responds."""
    low = 100 + 10 * number
    return function(
        name,
        f"for step in range({low}):\n"
        f"    if step > {low + 1} and value < {low + 2}:\n"
        f"        while value < {low + 3} or value == step:\n"
        f"            value += {low + 4} if step else {low + 5}\n"
        f"    elif step == {low + 6}:\n"
        "        try:\n"
        f"            value //= len([part for part in range(step) if part % {low + 7}])\n"
        "        except ZeroDivisionError:\n"
        "            break\n" + branches("value", 2, low + 8),
    )
