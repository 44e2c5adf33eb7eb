# Loaded before every judge: how two scores compare, and how they are shown.

function magnitude(x) { return x + 0 < 0 ? -x : x + 0 }

function larger(a, b) { return a + 0 > b + 0 ? a + 0 : b + 0 }

# Whether two scores, in their canonical spelling, are equal under metric_tolerance.
# With no tolerance the text decides, because awk cannot tell 2^53 from 2^53 + 1.
function equal_scores(a, b,    allowed) {
  if (a "" == b "") return 1
  allowed = setting["metric_tolerance"]
  if (sub(/%$/, "", allowed)) allowed = allowed / 100 * larger(magnitude(a), magnitude(b))
  # The margin is for binary fractions: 0.3 - 0.29 is a hair above 0.01.
  return allowed + 0 > 0 && magnitude(a - b) <= allowed * (1 + 1e-9)
}

function last_digits_only(a, b) { return magnitude(a - b) <= 1e-9 * larger(magnitude(a), magnitude(b)) }

# Whether score a is better than score b.
function better(a, b) { return setting["metric_direction"] == "maximize" ? a + 0 > b + 0 : a + 0 < b + 0 }

# A score for people: 1.333, with as many more digits as it takes to tell it from the other one.
function readable(number, other,    digits, format) {
  if (length(number) < 8 || number !~ /[.]/) return number
  digits = length(sprintf("%.0f", magnitude(number))) + 1
  for (digits = digits < 4 || digits > 16 ? 4 : digits; digits < 16; digits++) {
    format = "%." digits "g"
    if (other "" == "" || other "" == number "" || sprintf(format, number) != sprintf(format, other))
      return sprintf(format, number)
  }
  return number
}

function from_to(before, after) { return readable(before, after) " -> " readable(after, before) }
