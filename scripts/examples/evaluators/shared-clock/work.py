def total(count: int) -> int:
    return sum(range(count))
