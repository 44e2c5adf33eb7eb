def inches(feet: float) -> float:
    return feet * 12


def minutes(hours: float) -> float:
    return hours * 60
