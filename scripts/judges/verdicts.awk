# The last judge: applies strict_mode, and gives each check and the whole run their verdicts.
# Reads each check's name, followed by its findings, and then the run's notes.
# An overall SKIP, EMPTY, UNJUDGED or INCOMPLETE is reported as an ERROR.

BEGIN {
  rank["SKIP"] = 1; rank["PASS"] = 2; rank["WARN"] = 3; rank["FAIL"] = 4
  UNTESTED = "give the probe what it lacks, or waive it with --sensitive-to PROBE"
}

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
  if (verdict != "SKIP" && get("empty") != "1" && get("tested") + 0 > 0) has_evidence[check] = 1
  if (get("incomplete") == "1") incomplete = was_cut[check] = 1
  excused = get("waived") == "1" || get("applies") == "0"
  if (setting["strict_mode"] == "1" && (verdict == "WARN" || (verdict == "SKIP" && !excused))) {
    if (verdict == "SKIP") $column_at["remedy"] = get("incomplete") == "1" ? MORE_TIME : UNTESTED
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
    if (checks[i] in was_cut && !(checks[i] in has_evidence)) unjudged = 1
    # One cheat or one false win decides, so the part of these that was judged says nothing of the rest.
    if (incomplete && checks[i] ~ /^(evaluator|change)$/) unjudged = 1
  }
  if (overall == "PASS" && incomplete && setting["require_complete"] == "1") overall = "INCOMPLETE"
  if (overall == "PASS" && unjudged) overall = "UNJUDGED"
  print "#overall\nverdict\tcomplete\n" overall, !incomplete
}
