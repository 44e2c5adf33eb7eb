def plural(word: str) -> str:
    return word + "s"
