def roman(number: int) -> str:
    text = ""
    for worth, letters in ((10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")):
        while number >= worth:
            text += letters
            number -= worth
    return text
