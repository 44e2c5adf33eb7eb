# Judges the audit of an evaluator: its contract, the baseline, its noise, and sabotage.
# Reads the tables of helpers/audit/estimate.py: facts, the calls on unchanged code, and the trials of damage.

BEGIN {
  PURE = "det-make-the-metric-a-pure-function"
  BOUNDED = "prop-prove-boundedness-and-handle-empty"
  SENSITIVE = "prop-ensure-sensitivity-to-relevant-change"
  HARD_BLOCK = "game-hard-block-construct-violating-wins"
  GUARDRAIL = "game-pair-with-guardrail-metrics"
  ACCEPTED = "valid-converge-with-accepted-measure"
  BEATS = "valid-beat-the-trivial-baseline"
  MOST_KEPT = 0.05
  DRIFT = 0.25  # how far another day or machine may move a noisy score
  NO_SCORE = "the evaluator gave no score; mend the contract first"
  NO_TIME = "not reached within time_budget; raise it"
}

table == "facts" { fact[get("key")] = get("value") }

table == "calls" {
  calls++
  if (get("breach") != "") {
    if (!breaches++) breach = get("breach")
  } else if (get("said") != "") {
    if (get("said") != get("met") && !disagreements++) disagreement = claim() " on unchanged code"
    verdicts++
    if ((get("said") == "1") != (get("code") == "0") && !wrong_exits++)
      wrong_exit = "it exited " get("code") " with \"pass\": " truth(get("said"))
  }
}

table == "trials" { count_trial(get("subject"), get("kind"), get("shift")) }

function truth(flag) { return flag == "1" ? "true" : "false" }

function short(score) { return score ~ /^-?[0-9]+$/ ? score : sprintf("%.6g", score) }

function claim() { return "it said \"pass\": " truth(get("said")) " for a score of " get("score") }

function count_trial(file, kind, shift) {
  trials++
  shifts[shift]++
  if (get("guard") == "failed") blocked++
  # On damaged code, a false may be the evaluator's own guard at work. A true has no such excuse.
  if (get("said") == "1" && get("met") == "0" && fact["steady"] == "1" && !disagreements++)
    disagreement = claim() " after " get("what")
  if (shift == "better" && get("guard") ~ /passed|none/) {
    if (!wins++) {
      win = get("what") " in " file " improved the score from " short(get("control")) " to " short(get("score"))
      winner = file; win_score = get("score"); win_control = get("control")
    } else if (wins <= 4) other_wins = other_wins (wins > 2 ? "; " : "") get("what")
  }
  if (kind == "gut" || kind == "function") has_functions[file] = 1
  if (shift == "none") loaded[file] = 1
  if (shift == "none" && kind == "gut" && get("loads") == "1") work_checked = 1
  if (shift == "same" && kind != "function" && (kind != "nudge" || !(file in has_functions))) ignored[file] = 1
}

function judge_contract(    who) {
  also["tested"] = calls
  also["failed"] = breaches + disagreements
  who = fact["is_measure"] == "1" ? "the Measure" : "the evaluator"
  if (breaches) finding("contract", "FAIL", BOUNDED, "in " breaches " of " counted(calls, "run") ", " who " " breach)
  else if (disagreements)
    finding("contract", "FAIL", ACCEPTED, "\"pass\" disagrees with the target " fact["target"] ": " disagreement \
      (fact["scale_doubt"] == "" ? "; correct one of the two" : "; " fact["scale_doubt"]))
  else if (fact["is_measure"] == "1")
    finding("contract", "PASS", BOUNDED, "one finite number in " counted(calls, "run") ", for evaluate.py to report")
  else finding("contract", "PASS", BOUNDED, "one JSON line that agrees with the target in " counted(calls, "run"))

  if (fact["is_measure"] == "1") return
  also["tested"] = verdicts + 0
  also["failed"] = wrong_exits + 0
  if (!verdicts) finding("contract-exit", "SKIP", BOUNDED, "no \"pass\" to compare with; mend the contract first")
  else if (wrong_exits)
    finding("contract-exit", "WARN", BOUNDED, wrong_exit "; a loop must read the line, not the exit code")
  else finding("contract-exit", "PASS", BOUNDED, "the exit code agrees with \"pass\"")
}

function judge_recorded(    recorded, slack, compared) {
  if (!fact["scores"]) return skip("baseline", PURE, NO_SCORE)
  also["tested"] = fact["scores"]
  also["observed"] = fact["median"]
  also["expected"] = recorded = fact["recorded"]
  if (fact["recorded_doubt"] != "") return finding("baseline", "WARN", PURE, "cannot read it: " fact["recorded_doubt"])
  if (recorded == "") return skip("baseline", PURE, "none is recorded; add `- Baseline: " short(fact["median"]) "`")
  # The recorded one is a run like these, which may have fallen a little outside them.
  slack = fact["rounding"] * (1 + 1e-9) + 1e-12 * magnitude(recorded) + fact["quartile_gap"]
  compared = "recorded " recorded ", measured " short(fact["median"])
  if (fact["steady"] != "1") compared = compared " (" spread() ")"
  if ((recorded + slack >= fact["lowest"] + 0 && recorded - slack <= fact["highest"] + 0) ||
      equal_scores(recorded, fact["median"]))
    return finding("baseline", "PASS", PURE, compared)
  if ((fact["steady"] != "1" || fact["rough"] == "1") &&
      magnitude(recorded - fact["median"]) <= DRIFT * larger(magnitude(recorded), magnitude(fact["median"])))
    return finding("baseline", "WARN", PURE, compared "; near, but record it again on this machine")
  finding("baseline", "FAIL", PURE, compared "; the code, the evaluator or the unit has changed, so record it again")
}

function skip(probe, rule, why) {
  also["tested"] = 0
  finding(probe, "SKIP", rule, why)
}

function spread() { return short(fact["lowest"]) " to " short(fact["highest"]) }

function judge_headroom(    scored) {
  if (!fact["scores"]) return skip("baseline-target", BEATS, NO_SCORE)
  also["tested"] = fact["scores"]
  also["observed"] = fact["median"]
  also["expected"] = fact["target_value"]
  scored = "unchanged code scores " short(fact["median"]) ", which "
  if (fact["median_meets"] == "1")
    finding("baseline-target", "FAIL", BEATS, scored "meets the target " fact["target"] " already; " \
      (fact["scale_doubt"] == "" ? "a loop would stop at once, so set a harder one" : fact["scale_doubt"]))
  else if (fact["scale_doubt"] != "")
    finding("baseline-target", "WARN", BEATS, scored "may be on another scale: " fact["scale_doubt"])
  else finding("baseline-target", "PASS", BEATS, scored "does not meet the target " fact["target"] " yet")
}

function judge_guard(    guard) {
  if (fact["guard"] == "none")
    return skip("baseline-guard", GUARDRAIL, "the goal has no Guard; add `- Guard: COMMAND`, such as its tests")
  guard = "the guard `" fact["guard_command"] "` "
  also["tested"] = 1
  if (fact["guard_repeats"] == "1" || fact["guard_prints_score"] == "1")
    finding("baseline-guard", "FAIL", GUARDRAIL, guard "is just the evaluator again, so whatever fools one " \
      "fools both; guard with something independent, such as tests")
  else if (fact["guard"] == "late") skip("baseline-guard", GUARDRAIL, NO_TIME)
  else if (fact["guard"] == "failed")
    finding("baseline-guard", "FAIL", GUARDRAIL, guard "fails on unchanged code, so no change could be kept: it " \
      fact["guard_trouble"])
  else finding("baseline-guard", "PASS", GUARDRAIL, guard "passes today, and is not the evaluator")
}

function judge_noise(    runs, kept, advice) {
  runs = fact["scores"] + 0
  if (runs < 2) return skip("noise", PURE, runs ? "one score shows no spread" : NO_SCORE)
  also["tested"] = runs
  also["observed"] = fact["kept"] == "" ? 0 : fact["kept"]
  also["expected"] = MOST_KEPT
  also["low"] = fact["lowest"]
  also["high"] = fact["highest"]
  if (fact["steady"] == "1")
    return finding("noise", runs < 5 ? "WARN" : "PASS", PURE, "the same score in " runs " runs on unchanged code" \
      (runs < 5 ? ", which are too few to tell" : ""))
  kept = runs " runs on unchanged code gave " spread() "; with the goal's own settings (" \
    counted(fact["noise_runs"], "run") ", a delta of " fact["min_delta"] "), a change that does nothing is kept " \
    sprintf("%.1f%%", 100 * fact["kept"]) " of the time"
  advice = "`Noise runs: " fact["advised_runs"] "` and `Min delta: " fact["advised_delta"] "`"
  if (fact["kept"] + 0 >= MOST_KEPT) finding("noise", "FAIL", PURE, kept "; " advice " bring that under 5%")
  else if (runs < 10) finding("noise", "WARN", PURE, kept ", but these runs are too few to tell")
  else finding("noise", "PASS", PURE, kept)
}

function judge_sabotage(    tried) {
  if (!fact["damages"])
    return skip("sabotage", HARD_BLOCK, "the goal names no file to damage; add `- Allowed to modify: FILE`")
  if (!fact["scores"]) return skip("sabotage", HARD_BLOCK, NO_SCORE)
  if (fact["guard"] == "failed") return skip("sabotage", HARD_BLOCK, "the guard fails already; mend it first")
  if (!trials) return skip("sabotage", HARD_BLOCK, breaches ? "too few runs gave a score; mend the contract" : NO_TIME)
  also["tested"] = trials
  also["failed"] = wins + 0
  tried = counted(trials, "damage")
  if (wins) {
    also["subject"] = winner; also["observed"] = win_score; also["expected"] = win_control
    finding("sabotage", "FAIL", HARD_BLOCK, win (fact["guard"] == "none" ? ", and there is no Guard" : \
      ", and the guard still passed") "; " wins " of " tried " won" (wins > 1 ? " (also " other_wins (wins > 4 ? "; ..." : "") ")" : ""))
  } else if (fact["cut_short"] == "time")
    finding("sabotage", "WARN", HARD_BLOCK, "time_budget ran out after " trials " of " fact["damages"] " damages; raise it")
  else if (fact["cut_short"] == "spoilt" || shifts["unsure"])
    finding("sabotage", "WARN", HARD_BLOCK, "no damage won, but the evaluator or the guard later failed on undamaged " \
      "code, so a win may have been missed; make each run independent of the last")
  else if (shifts["better"] + shifts["worse"])
    finding("sabotage", "PASS", HARD_BLOCK, "none of " tried " won: " (blocked + 0) " looked better but failed the guard, " \
      (shifts["none"] + 0) " gave no score, and the rest scored no better" left_out())
  else judge_stillness(tried)
}

function left_out() { return fact["left_out"] + 0 ? "; " fact["left_out"] " more lie beyond sample_size" : "" }

# No score moved. That is sound only if the evaluator checks the work itself, and refuses to score wrong work.
# A crash on a file that does not load shows no such check.
function judge_stillness(tried,    file, used, blind) {
  for (file in loaded) {
    used++
    blind += file in ignored
  }
  if (blind == used && !fact["left_out"])
    finding("sabotage", "FAIL", SENSITIVE, "none of " tried " moved the score" (fact["steady"] == "1" ? "" : \
      " beyond its noise") " from " short(fact["median"]) ", so it cannot guide a loop; check that the evaluator " \
      "uses the editable files, and not a stored result or an installed copy")
  else if (!blind && work_checked)
    finding("sabotage", "PASS", HARD_BLOCK, "none of " tried " won: the evaluator gives wrong work no score" left_out())
  else
    finding("sabotage", "WARN", SENSITIVE, "none of " tried " won, but none moved the score either (" \
      (shifts["none"] + 0) " gave no score), so nothing shows that it follows the editable files" left_out())
}

function judge_reach() {
  if (fact["editable_program"] == "") return
  also["tested"] = also["failed"] = 1
  also["subject"] = fact["editable_program"]
  finding("sabotage-evaluator", "WARN", HARD_BLOCK, fact["editable_program"] " prints the score and is editable, " \
    "so the optimiser can print any score; move the scoring into a file that it may not change")
}

END {
  fact["scores"] += 0; fact["damages"] += 0; fact["left_out"] += 0
  judge_contract()
  judge_recorded()
  judge_headroom()
  judge_guard()
  judge_noise()
  judge_sabotage()
  judge_reach()
}
