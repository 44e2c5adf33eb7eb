# Chooses among metrics. One is preferred to another if it leads in their paired test or, failing a
# result there, if it breaks no property and holds where the other breaks. A metric is recommended
# only if it is preferred to every other, and is then named with all that speaks against it.

BEGIN {
  LEVEL = 0.05
  # As for a PASS in validity.awk: below these counts, a p-value is too rough to act on.
  ROWS = 10; IN_CLASS = 5
  overall = "PASS"
  print "#winners\nwinner\tenough"
}

function joined(list, item, separator) { return list == "" ? item : list separator item }

table == "results" {
  name = get("metric"); check = get("check"); probe = get("probe"); verdict = get("verdict")
  if (!(name in known)) { known[name] = 1; names[++count] = name }
  if (verdict == "FAIL") overall = "FAIL"
  if (get("complete") == "0") incomplete = 1
  if (check == "validity") {
    if (get("failed") + 0) drops_rows[name] = 1
    if (verdict == "FAIL") weak[name] = joined(weak[name], probe, ", ")
    failed[name, probe] = verdict == "FAIL"
  } else if (verdict == "FAIL") {
    if (!broke[name, check]++) broken[name] = joined(broken[name], check, ", ")
    failures[name] = joined(failures[name], probe, "\t")
  } else if (verdict == "PASS") held[name, probe] = 1
}

table == "pairs" {
  criterion = get("criterion"); positives = get("positives"); winner = ""
  enough = get("p_corrected") != "" && get("tested") + 0 >= ROWS
  if (positives != "" && (positives + 0 < IN_CLASS || get("tested") - positives < IN_CLASS)) enough = 0
  if (enough) tests++
  if (enough && get("p_corrected") + 0 < LEVEL) {
    winner = get(get("lead") + 0 > 0 ? "first" : "second")
    leads[winner, get(get("lead") + 0 > 0 ? "second" : "first")] = 1
  }
  print field_of(winner), enough
}

function sounder(a, b,    probes, total, i) {
  if (broken[a] != "" || leads[b, a]) return 0
  total = split(failures[b], probes, "\t")
  for (i = 1; i <= total; i++) if (held[a, probes[i]]) return 1
  return 0
}

function preferred(a, b) { return leads[a, b] || sounder(a, b) }

function merit() { return criterion == "outcome" ? "predicts the outcome" : "agrees with the accepted measure" }

function grounds(best,    i, led, outlasted, text) {
  for (i = 1; i <= count; i++) {
    if (leads[best, names[i]]) led = joined(led, names[i], ", ")
    else if (names[i] != best) outlasted = joined(outlasted, names[i], ", ")
  }
  if (led != "") text = merit() " better than " led
  if (outlasted != "") text = joined(text, "passes property checks failed by " outlasted, " and ")
  return text
}

function reservations(best,    text) {
  if (broken[best] != "") text = "fails " broken[best]
  if (weak[best] != "") text = joined(text, "fails validity (" weak[best] ")", " and ")
  if (drops_rows[best]) text = joined(text, "gave no score for some rows", " and ")
  if (!tests) text = joined(text, "has not been tested against enough labels", " and ")
  else if (!leads[best, "baseline"]) text = joined(text, "has not been shown to beat the baseline", " and ")
  return text == "" ? "" : ", but it " text
}

function undecided(    i, j, beaten, front, rest) {
  for (i = 1; i <= count; i++) {
    beaten = 0
    for (j = 1; j <= count; j++) if (preferred(names[j], names[i])) beaten = 1
    if (beaten) rest = 1; else front = joined(front, names[i], ", ")
  }
  return (rest && front ~ /,/ ? "The leading metrics, " front "," : "The metrics") " cannot be told apart" \
    (tests ? " on this evidence: no lead over all the others is beyond chance" \
      : ": that takes a validity check with enough labels (references/choose-a-metric.md)")
}

END {
  for (a = 1; a <= count; a++) {
    wins = 0
    for (b = 1; b <= count; b++) if (preferred(names[a], names[b])) wins++
    if (wins == count - 1) best = names[a]
  }
  deciding = criterion == "outcome" ? "predictive" : "convergent"
  if (best == "") summary = undecided()
  else if (leads["baseline", best])
    summary = "None is recommended: " best " " grounds(best) ", but the baseline " merit() " better still"
  else if (tests && failed[best, deciding])
    summary = "None is recommended: " best " " grounds(best) reservations(best)
  else {
    recommendation = best
    summary = "Use " best ": it " grounds(best) reservations(best)
  }
  if (overall == "PASS" && incomplete && setting["require_complete"] == "1") overall = "ERROR"
  print "#choice\nverdict\trecommendation\tsummary"
  print overall, field_of(recommendation), summary "."
}
