def summarise(document: str) -> str:
    return document.split(". ")[0]
