# Holds what each case of the selftest found against what it should have found.
# Reads the tables cases, expected, checks and findings. Prints a row for each case, or for each of its problems.

function complain(name, text) { problem[name, ++problem_count[name]] = text }

table == "cases" {
  name = get("case")
  cases[++case_count] = name
  exit_code[name] = get("exit")
  wanted_code[name] = 0
  any_warning[name] = get("any_warning") == "1"
  may_skip[name] = get("may_skip") == "1"
  # An ERROR is never an expected failure, and makes the case's other rows meaningless.
  if (get("error") != "") { complain(name, "ERROR: " get("error")); broken[name] = 1 }
}

table == "expected" {
  name = get("case"); probe = get("probe")
  wanted[name, probe] = get("verdict")
  reason[name, probe] = get("text")
  if (get("verdict") == "FAIL") wanted_code[name] = 1
  required[name, ++required_count[name]] = probe
}

table == "checks" && !(get("case") in broken) {
  if (get("verdict") == "SKIP") complain(get("case"), "the " get("check") " check tested nothing")
  checked[get("case")] = 1
}

table == "findings" && !(get("case") in broken) {
  name = get("case"); probe = get("probe"); verdict = get("verdict"); message = get("message")
  reported[name, probe] = 1
  if (!((name, probe) in wanted)) {
    if (verdict == "FAIL" || (verdict == "WARN" && !any_warning[name]))
      complain(name, probe " should raise no alarm, but gave " verdict ": " message)
  } else if (verdict == "SKIP" && may_skip[name]) {
    untested[name] = message; wanted_code[name] = 0
  } else if (verdict != wanted[name, probe]) {
    complain(name, probe " should " wanted[name, probe] ", but gave " verdict ": " message)
  } else if (reason[name, probe] != "" && !index(message, reason[name, probe])) {
    complain(name, probe " should mention \"" reason[name, probe] "\", but said: " message)
  }
}

END {
  print "#results\ncase\toutcome\tdetail"
  for (c = 1; c <= case_count; c++) {
    name = cases[c]
    if (!(name in broken)) {
      if (!(name in checked)) complain(name, "no check ran")
      for (r = 1; r <= required_count[name] + 0; r++) {
        probe = required[name, r]
        if (!((name, probe) in reported)) complain(name, probe " should " wanted[name, probe] ", but did not run")
      }
      if (!problem_count[name] && exit_code[name] != wanted_code[name] "")
        complain(name, "the exit code should be " wanted_code[name] ", but was " exit_code[name])
    }
    if (!problem_count[name]) print name, (name in untested ? "skip" : "ok"), field_of(untested[name])
    for (p = 1; p <= problem_count[name] + 0; p++) print name, "FAIL", problem[name, p]
  }
}
