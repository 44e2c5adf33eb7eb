SLOPE = 2


def error(predicted: float, actual: float) -> float:
    return abs(predicted - actual)
