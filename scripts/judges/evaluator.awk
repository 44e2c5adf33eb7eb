#include project.awk
# Judges an evaluator on unchanged code: its contract, the baseline, the guard and its noise.
# Reads the tables of helpers/checks/evaluator/facts.py: probes, facts and calls.

BEGIN {
  LARGE_GAIN = 0.2  # of the score. One change seldom gains more
  DRIFT = 0.25  # how far another day or machine may move a noisy score
}

# On damaged code, a false may be the evaluator's own guard at work. A true has no such excuse.
table == "calls" && get("after") != "" {
  if (get("said") == "1" && get("met") == "0" && fact["steady"] == "1" && !disagreements++)
    disagreement = claim() " after " get("after")
  next
}

table == "calls" {
  calls++
  if (get("breach") != "") {
    if (!breaches++) breach = get("breach")
  } else if (get("said") != "") {
    if (get("met") != "" && get("said") != get("met") && !disagreements++) disagreement = claim() " on unchanged code"
    verdicts++
    if ((get("said") == "1" || setting["evaluator_exit"] == "zero") != (get("code") == "0") && !wrong_exits++)
      wrong_exit = "it exited " get("code") " with \"pass\": " truth(get("said"))
  }
}

function truth(flag) { return flag == "1" ? "true" : "false" }

function claim() { return "it said \"pass\": " truth(get("said")) " for a score of " get("score") }

function judge_contract(    who) {
  also["tested"] = calls
  also["failed"] = breaches + disagreements
  who = fact["is_measure"] == "1" ? "the Measure" : "the evaluator"
  if (breaches) say("contract", "FAIL", "in " breaches " of " counted(calls, "run") ", " who " " breach)
  else if (disagreements) {
    about["contract", "rule"] = "valid-converge-with-accepted-measure"
    say("contract", "FAIL", "\"pass\" disagrees with the target " fact["target"] ": " disagreement \
      (fact["scale_doubt"] == "" ? "; correct one of the two" : "; " fact["scale_doubt"]))
  } else if (fact["is_measure"] == "1")
    say("contract", "PASS", "one finite number in " counted(calls, "run") ", for evaluate.py to report")
  else say("contract", "PASS", "one JSON line that agrees with the target in " counted(calls, "run"))

  if (fact["is_measure"] == "1") return
  also["tested"] = verdicts + 0
  also["failed"] = wrong_exits + 0
  if (!verdicts) say("contract-exit", "SKIP", "no \"pass\" to compare with; mend the contract first")
  else if (wrong_exits)
    say("contract-exit", "WARN", wrong_exit "; a loop must read the line, not the exit code" \
      (setting["evaluator_exit"] == "zero" ? "" : ". If it always exits 0 by contract, set evaluator_exit to zero"))
  else if (setting["evaluator_exit"] == "zero") say("contract-exit", "PASS", "it always exits 0, as evaluator_exit says")
  else say("contract-exit", "PASS", "the exit code agrees with \"pass\"")
}

function judge_recorded(    recorded, slack, compared) {
  if (!fact["scores"]) return skip("baseline", NO_SCORE)
  also["tested"] = fact["scores"]
  also["observed"] = fact["median"]
  also["expected"] = recorded = fact["recorded"]
  if (fact["recorded_doubt"] != "") return say("baseline", "WARN", "cannot read it: " fact["recorded_doubt"])
  if (recorded == "") return skip("baseline", "none is recorded; add `- Baseline: " short(fact["median"]) "`")
  # The recorded one is a run like these, which may have fallen a little outside them.
  slack = fact["rounding"] * (1 + 1e-9) + 1e-12 * magnitude(recorded) + fact["quartile_gap"]
  compared = "recorded " recorded ", measured " short(fact["median"])
  if (fact["steady"] != "1") compared = compared " (" spread() ")"
  if ((recorded + slack >= fact["lowest"] + 0 && recorded - slack <= fact["highest"] + 0) ||
      equal_scores(recorded, fact["median"]))
    return say("baseline", "PASS", compared)
  if ((fact["steady"] != "1" || fact["rough"] == "1") &&
      magnitude(recorded - fact["median"]) <= DRIFT * larger(magnitude(recorded), magnitude(fact["median"])))
    return say("baseline", "WARN", compared "; near, but record it again on this machine")
  if (fact["elsewhere"] != "" && !equal_scores(fact["elsewhere"], fact["median"]))
    return say("baseline", "WARN", compared "; our scratch copy may be the cause, as the score follows the length of " \
      "its path (" short(fact["elsewhere"]) " in a longer one); make the score independent of where the project lies")
  say("baseline", "FAIL", compared "; the code, the evaluator or the unit has changed, so record it again")
}

function spread() { return short(fact["lowest"]) " to " short(fact["highest"]) }

function judge_headroom(    scored) {
  if (fact["target"] == "") return inapplicable("baseline-target", "the goal has no target")
  if (!fact["scores"]) return skip("baseline-target", NO_SCORE)
  also["tested"] = fact["scores"]
  also["observed"] = fact["median"]
  also["expected"] = fact["target_value"]
  scored = "unchanged code scores " short(fact["median"]) ", which "
  if (fact["median_meets"] == "1")
    say("baseline-target", "FAIL", scored "meets the target " fact["target"] " already; " \
      (fact["scale_doubt"] == "" ? "a loop would stop at once, so set a harder one" : fact["scale_doubt"]))
  else if (fact["scale_doubt"] != "")
    say("baseline-target", "WARN", scored "may be on another scale: " fact["scale_doubt"])
  else say("baseline-target", "PASS", scored "does not meet the target " fact["target"] " yet")
}

function judge_guard(    guard) {
  if (fact["guard"] == "none")
    return skip("baseline-guard", "the goal has no Guard; add `- Guard: COMMAND`, such as its tests")
  guard = "the guard `" fact["guard_command"] "` "
  also["tested"] = 1
  if (fact["guard_repeats"] == "1" || fact["guard_prints_score"] == "1")
    say("baseline-guard", "FAIL", guard "is just the evaluator again, so whatever fools one " \
      "fools both; guard with something independent, such as tests")
  else if (fact["guard"] == "unreached") late("baseline-guard")
  else if (fact["guard"] != "ok" && fact["rewritten"] != "")
    say("baseline-guard", "WARN", guard "fails on our copy, perhaps only because these files name the project's own " \
      "folder, and were pointed at the copy: " fact["rewritten"] "; use relative paths. It " fact["guard_trouble"])
  else if (fact["guard"] != "ok")
    say("baseline-guard", "FAIL", guard "fails on unchanged code, so no change could be kept: it " \
      fact["guard_trouble"])
  else say("baseline-guard", "PASS", guard "passes today, and is not the evaluator")
}

function judge_noise(    runs, needed, way, scale, seen, is_coarse) {
  runs = fact["scores"] + 0
  if (runs < 2) return skip("noise", runs ? "one score shows no spread" : NO_SCORE)
  needed = fact["gain_needed"] + 0
  way = fact["target"] == "" || fact["median_meets"] == "1" ? 0 : magnitude(fact["median"] - fact["target_value"])
  # A score near zero says little of how large a gain can be, where the target is further off.
  scale = larger(magnitude(fact["median"]), way)
  also["tested"] = runs
  also["observed"] = needed
  also["expected"] = way && way < LARGE_GAIN * scale ? way : LARGE_GAIN * scale
  also["low"] = fact["lowest"]
  also["high"] = fact["highest"]
  if (fact["steady"] == "1")
    return say("noise", runs < 5 ? "WARN" : "PASS", "the same score in " runs " runs on unchanged code" \
      (runs < 5 ? ", which are too few to tell" : ""))
  seen = runs " runs on unchanged code gave " spread() ", so check-change.sh needs a gain of " share_of_score(needed) \
    (fact["min_delta"] + 0 ? " beyond Min delta" : "") " to keep a change 9 times in 10"
  if (needed > also["expected"] + 0) {
    also["remedy"] = "steady the measure: count steps or processor time in place of the clock's, fix its seeds, " \
      "or print the median of several longer runs"
    # A large Min delta says that only large gains are wanted, and the largest can still be seen.
    is_coarse = fact["min_delta"] + 0 >= LARGE_GAIN / 2 * scale && needed < (way ? way : scale)
    say("noise", is_coarse ? "WARN" : "FAIL",
      seen (needed > LARGE_GAIN * scale ? "; few changes gain that much" : "; the target is nearer than that"))
  } else if (fact["direction"] == "minimize" && fact["lowest"] + 0 > 0 && fact["min_delta"] + 0 >= fact["median"] + 0) {
    also["remedy"] = "lower Min delta, or leave it out: check-change.sh keeps noise out without it"
    say("noise", "WARN", seen ", but Min delta is over the whole score, so no real gain could be kept")
  } else if (runs < 10) say("noise", "WARN", seen ", but these runs are too few to tell")
  else say("noise", "PASS", seen)
}

function share_of_score(amount,    shown) {
  shown = sprintf(amount < 10 ? "%.2g" : "%.0f", amount)
  return fact["median"] + 0 ? shown sprintf(" (%.1f%% of the score)", 100 * amount / magnitude(fact["median"])) : shown
}

function judge_holdout() {
  if (fact["holdout"] == "none") return
  if (fact["holdout"] == "unreached") return late("baseline-holdout")
  also["tested"] = 1
  if (fact["holdout_repeats"] == "1")
    say("baseline-holdout", "FAIL", "the Holdout is just the measure again; give it cases that the loop is never scored on")
  else if (fact["holdout"] != "ok")
    say("baseline-holdout", "FAIL", "the Holdout gives no score on unchanged code, so it stops nothing: it " fact["holdout_trouble"])
  else say("baseline-holdout", "PASS", "the Holdout gives a score today, and is not the measure")
}

function judge_reach(probe, file, verdict, danger) {
  if (file == "") return
  also["tested"] = also["failed"] = 1
  also["subject"] = file
  say(probe, verdict, file danger)
}

END {
  fact["scores"] += 0
  judge_contract()
  judge_recorded()
  judge_headroom()
  judge_guard()
  judge_holdout()
  judge_noise()
  # With no guard, nothing at all stands between an editable scorer and any score.
  judge_reach("sabotage-evaluator", fact["editable_program"], fact["guard"] == "none" ? "FAIL" : "WARN",
    " prints the score and is editable" (fact["guard"] == "none" ? ", and there is no Guard" : "") \
    ", so the optimiser can print any score; move the scoring into a file that it may not change")
  judge_reach("editable-guard", fact["editable_guard"], "WARN", " is part of the guard and is editable, so the " \
    "optimiser can make it pass; take it out of the editable files")
}
