# Judges each row of estimates.tsv. An estimate on the wrong side of its threshold is a FAIL;
# one on the right side is a PASS only if its whole interval is there too.

BEGIN {
  # Below the first count, chance alone often gives a perfect order. Below the second, intervals are rough.
  ROWS_TO_JUDGE = 5; ROWS_TO_PASS = 10
  CLASS_TO_JUDGE = 2; CLASS_TO_PASS = 5
  noun["metric"] = "the metric"; noun["baseline"] = "the baseline"
  noun["outcome"] = "the outcome"; noun["accepted"] = "the accepted measure"
}

table == "estimates" {
  probe = get("probe"); tested = get("tested") + 0; obstacle = get("obstacle"); column = get("column")
  unsettled = 0
  if (get("waived") == "1") {
    also["waived"] = 1
    finding(probe, "SKIP", get("rule"), "waived by sensitive_to")
    next
  }
  if (obstacle == "") judge_estimate(); else judge_obstacle()
  if (verdict == "WARN" && (unsettled || fewer_than(ROWS_TO_PASS, CLASS_TO_PASS)))
    also["remedy"] = probe == "discriminant" ? "use a larger corpus" : "label more rows"
  account_for_rows()
  also["tested"] = tested
  also["empty"] = verdict == "WARN" && (obstacle != "" || fewer_than(ROWS_TO_JUDGE, CLASS_TO_JUDGE))
  finding(probe, verdict, get("rule"), message)
}

function say(new_verdict, text) { verdict = new_verdict; message = text }

function shown(x) { return sprintf(magnitude(x) < 0.001 && x + 0 != 0 ? "%.1e" : "%.3f", x) }

function fewer_than(rows, in_class,    positives) {
  positives = get("positives")
  return tested < rows || (positives != "" && (positives + 0 < in_class || tested - positives < in_class))
}

function sample() {
  return counted(tested, "row") (get("positives") == "" ? "" : ", " get("positives") " positive")
}

function too_few() {
  return "that is too few to say: it takes " ROWS_TO_PASS " rows" \
    (get("positives") == "" ? "" : ", with " CLASS_TO_PASS " of each outcome") ", and usually many more"
}

function judge_obstacle() {
  if (setting["corpus_unit"] == "project")
    say("SKIP", "needs several artifacts, and a project is one; set corpus_unit to file for this")
  else if (obstacle == "no-labels")
    say("SKIP", "no labels: set labels_csv to a table of path,outcome,accepted, " \
      "or make one with scripts/labels_from_git.py (references/choose-a-metric.md)")
  else if (obstacle == "no-column")
    say("SKIP", "the labels have no " column " column; add one" \
      (get("other_headers") == "" ? "" : ", or set " column "_column to one of: " get("other_headers")))
  else if (obstacle == "no-rows")
    say("SKIP", "only " counted(tested, "row") " to go on; it takes " ROWS_TO_PASS " or more")
  else if (column == "outcome" && obstacle == "constant")
    say("SKIP", "all " tested " outcomes are " (get("positives") + 0 ? "positive" : "negative") \
      ", so there is nothing to predict; label rows of both classes")
  else if (column != "metric" && obstacle == "constant")
    say("SKIP", noun[column] " is constant on all " tested " rows, so no correlation is defined; " \
      "add rows on which it differs")
  else if (fewer_than(ROWS_TO_JUDGE, CLASS_TO_JUDGE))
    say("WARN", "no estimate from " sample() "; " too_few())
  else if (column != "metric")
    say("SKIP", noun[column] " ranks the rows exactly as the baseline does, so nothing is left " \
      "to explain; use labels that are more than size")
  else if (obstacle == "constant")
    say(probe == "discriminant" ? "WARN" : "FAIL", "the metric is constant on all " tested \
      " rows, so it tells none apart, and no correlation is defined")
  else
    say("FAIL", "the metric ranks all " tested " rows exactly by the baseline, so it holds nothing beyond size")
}

# Sets what is estimated, its threshold, the side that passes, and what a FAIL means.
function describe() {
  side = 1; threshold = 0; tie_fails = 0
  if (probe == "convergent") {
    what = "Spearman with the accepted measure"; threshold = setting["convergent_min"]
    meaning = "below convergent_min " threshold
    if (get("high") + 0 < 0 || get("value") + 0 <= -0.5)
      meaning = meaning "; they run opposite ways, so accepted_direction may be reversed"
  } else if (probe == "discriminant") {
    what = "|Spearman| with the baseline"; threshold = setting["discriminant_max"]; side = -1
    meaning = "above discriminant_max " threshold ": the metric says little that size does not"
  } else if (probe == "predictive") {
    what = "AUC on the outcome"; threshold = setting["predictive_min"]
    meaning = "below predictive_min " threshold
    if (get("high") + 0 < 0.5 || get("value") + 0 <= 0.3)
      meaning = meaning "; far below 0.5, so the direction may be reversed: try metric_direction " \
        (setting["metric_direction"] == "maximize" ? "minimize" : "maximize") ", and check that outcome 1 means bad"
  } else if (probe == "beats-baseline") {
    what = "AUC " shown(get("metric_auc")) " against the baseline's " shown(get("baseline_auc")) ": the lead"
    meaning = get("value") + 0 == 0 ? "a tie does not beat the baseline" : "the baseline predicts better here"
    tie_fails = 1
  } else {
    what = "at equal size, Spearman with " noun[get("against")]
    meaning = "no signal beyond the baseline"
    tie_fails = 1
  }
}

function clears(x) { return tie_fails ? side * (x - threshold) > 0 : side * (x - threshold) >= 0 }

function judge_estimate(    figures) {
  describe()
  also["observed"] = get("value"); also["expected"] = threshold
  also["low"] = get("low"); also["high"] = get("high"); also["p"] = get("p")
  figures = what " is " shown(get("value")) " (95% interval " shown(get("low")) " to " shown(get("high")) \
    (get("p") == "" ? "" : get("p") + 0 < 0.001 ? ", p < 0.001" : ", p = " shown(get("p"))) "; " sample() ")"
  unsettled = clears(get("low")) != clears(get("high"))
  if (fewer_than(ROWS_TO_JUDGE, CLASS_TO_JUDGE) || (clears(get("value")) && fewer_than(ROWS_TO_PASS, CLASS_TO_PASS)))
    say("WARN", figures "; " too_few())
  else if (!clears(get("value")))
    # Our own time limit must not be the cause of a FAIL.
    say(!unsettled || !(get("unreached") + 0) ? "FAIL" : "WARN", figures "; " meaning)
  else if (unsettled)
    say("WARN", figures "; the interval crosses " threshold ", so this may be chance; " \
      (get("needed") == "" ? "no number of rows settles an estimate on the threshold" \
        : "about " get("needed") " rows would settle it"))
  else if (probe == "beats-baseline" && get("baseline_high") + 0 < 0.5 && \
      get("metric_auc") + get("baseline_auc") <= 1 + 1e-12)
    say("WARN", figures "; but here the smaller artifacts are the bad ones, and the baseline reversed " \
      "does at least as well, with an AUC of " shown(1 - get("baseline_auc")))
  else
    say("PASS", figures ", " (side > 0 ? "above " : "below ") threshold)
}

function add(count, text) { if (count + 0) message = message "; " text }

# Rows that a command fails on are rarely a random few, so the rest cannot earn a PASS.
function account_for_rows(    failed, lost) {
  failed = get("failed") + 0; lost = get("baseline_failed") + 0
  add(failed, "the metric failed on " counted(failed, "row") " (" get("failed_which") ")")
  add(lost, "the baseline failed on " counted(lost, "row") " (" get("baseline_failed_which") ")")
  add(get("unparsed"), "left out " counted(get("unparsed"), "file") " with broken syntax (" get("unparsed_which") ")")
  add(get("blank"), "left out " counted(get("blank"), "row") " with a blank " get("against") " cell")
  add(get("unreached"), counted(get("unreached"), "row") " " get("unreached_which"))
  also["incomplete"] = get("unreached") + 0 > 0
  if (get("unreached") + 0 > tested && verdict == "PASS") verdict = "WARN"
  if (also["incomplete"] && verdict == "WARN") { also["cause"] = "cut short"; also["remedy"] = MORE_TIME }
  if (failed) { also["failed"] = failed; also["subject"] = get("subject") }
  if (failed > tested + lost && failed >= ROWS_TO_JUDGE) verdict = "FAIL"
  else if (failed + lost && verdict != "FAIL") verdict = "WARN"
}
