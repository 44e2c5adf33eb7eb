from roman import roman

assert (roman(8), roman(29)) == ("VIII", "XXIX")
