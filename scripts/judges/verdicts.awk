# The last judge: applies strict_mode, and gives each check and the whole run their verdicts.
# Reads each check's name, followed by its findings, and then the run's notes.
# An overall SKIP, EMPTY or INCOMPLETE is reported as an ERROR.

BEGIN { rank["SKIP"] = 1; rank["PASS"] = 2; rank["WARN"] = 3; rank["FAIL"] = 4 }

table == "check" { check = get("name"); checks[++check_count] = check }

table == "notes" && get("incomplete") == "1" { incomplete = 1 }

table == "findings" {
  if (!row_count++) {
    header = FINDING_COLUMNS
    gsub(/ /, "\t", header)
    print "#findings\ncheck\t" header
  }
  verdict = get("verdict")
  if (!(verdict in rank)) give_up("a finding of " check " has no verdict")
  if (verdict == "PASS" && get("tested") + 0 < 1) give_up(get("probe") " passed with nothing measured")
  if (verdict != "SKIP") tried_anything = 1
  if (verdict != "SKIP" && get("empty") != "1") tested_anything = 1
  if (get("incomplete") == "1") incomplete = 1
  excused = get("waived") == "1" || get("applies") == "0"
  if (setting["strict_mode"] == "1" && (verdict == "WARN" || (verdict == "SKIP" && !excused))) {
    $column_at["message"] = get("message") " (a " verdict ", which strict_mode counts as FAIL)"
    $column_at["verdict"] = verdict = "FAIL"
  }
  if (!(check in worst) || rank[verdict] > rank[worst[check]]) worst[check] = verdict
  print check, $0
}

END {
  overall = tested_anything ? "PASS" : tried_anything ? "EMPTY" : "SKIP"
  print "#checks\nname\tverdict"
  for (i = 1; i <= check_count; i++) {
    if (!(checks[i] in worst)) give_up(checks[i] " gave no findings")
    print checks[i], worst[checks[i]]
    if (worst[checks[i]] == "FAIL") overall = "FAIL"
  }
  if (overall == "PASS" && incomplete && setting["require_complete"] == "1") overall = "INCOMPLETE"
  print "#overall\nverdict\tcomplete\n" overall, !incomplete
}
