def predict(x: float) -> float:
    return 2 * x


def error(predicted: float, actual: float) -> float:
    return abs(predicted - actual)
