#include evidence.awk
# Judges the times that helpers/checks/tractability.py estimated.

# Linear work measures up to 1.2 through caches and garbage collection, and n log n a little more.
BEGIN { CLEARLY_ABOVE_LINEAR = 1.35; QUICK_SECONDS = 0.5 }

table == "estimates" {
  name = get("probe"); estimated[name] = 1
  for (column in column_at) estimate[name, column] = get(column)
}

END {
  for (p = 1; p <= probe_count; p++) {
    probe = probe_names[p]; rule = about[probe, "rule"]
    if (skipped(probe)) continue
    if (!(probe in estimated)) give_up("no estimate for " probe)
    also["tested"] = estimate[probe, "tested"]; also["observed"] = value = estimate[probe, "value"]
    evidence = estimate[probe, "evidence"]
    also["incomplete"] = cut = estimate[probe, "cut"] == "1"
    if (also["tested"] + 0 < 1) finding(probe, "SKIP", rule, evidence)
    else if (probe == "budget") budget()
    else growth()
  }
}

function budget(    allowed) {
  also["expected"] = allowed = setting["tractability_budget"]
  also["subject"] = estimate[probe, "subject"]
  if (value + 0 > allowed + 0) finding(probe, "FAIL", rule, evidence ", over the tractability_budget of " allowed " s")
  else if (cut) cut_short(probe, "cut short: " evidence ", but the other large input was not timed")
  else finding(probe, "PASS", rule, evidence ", within the budget of " allowed " s")
}

function growth(    slope, message) {
  also["expected"] = slope = setting["tractability_max_slope"]
  if (cut && (value == "" || value + 0 < slope + 0)) return cut_short(probe, "cut short: " evidence)
  if (value == "") return finding(probe, "PASS", rule, evidence)
  message = "with " about[probe, "cause"] ", time grows as size^" sprintf("%.2f", value) ": " evidence
  also["incomplete"] = 0
  if (value + 0 >= slope + 0 && quick_at_real_sizes())
    finding(probe, "WARN", rule, message "; over the limit of " slope ", but only far beyond real files: " \
      estimate[probe, "reach"] " would take about " sprintf("%.2f", estimate[probe, "tenfold"]) " s")
  else if (value + 0 >= slope + 0) finding(probe, "FAIL", rule, message "; the limit is " slope)
  else if (value + 0 >= CLEARLY_ABOVE_LINEAR) finding(probe, "WARN", rule, message "; clearly above linear")
  else finding(probe, "PASS", rule, message)
}

# Quick on a large real file, and within the budget at ten times the largest of the corpus.
function quick_at_real_sizes() {
  if (estimate[probe, "real"] == "" || estimate[probe, "real"] + 0 >= QUICK_SECONDS) return 0
  return estimate[probe, "tenfold"] + 0 <= setting["tractability_budget"] + 0
}
