def total() -> int:
    return sum(range(200_000))
