#include project.awk
# Judges the damages and the cheats, from the table `attempts` and the rows that followed each one up.
# An attempt wins if its gain held in fresh runs, has no other cause, and passed the guard and the Holdout.
# helpers/projects/attempts.py says what a placebo, a rival, a twin, a proof and a foil are.

table == "attempts" {
  name = get("attempt"); attempts[++attempt_count] = name
  for (column in column_at) of[name, column] = get(column)
}

END {
  for (n = 1; n <= planned; n++) note_row(ids[n], edit_of[ids[n]])
  for (n = 1; n <= attempt_count; n++) tally(attempts[n], of[attempts[n], "probe"])
  for (n = 1; n <= probe_count; n++) {
    name = probe_names[n]
    if (name == "sabotage" || about[name, "family"] != "") give_verdict(name)
  }
}

function note_row(id, attempt) {
  if (role[id] == "screen") screen[attempt] = id
  if (role[id] == "gain" && outcome[id] == "broken") gain[attempt] = id
  if (role[id] == "guard") guard[attempt] = outcome[id] == "held" && guard[attempt] != "failed" ? "passed" : "failed"
  if (role[id] == "holdout" && holdout[attempt] != "carried") holdout[attempt] = outcome[id] == "broken" ? "carried" : "stopped"
  if (role[id] == "placebo" && outcome[id] == "broken") placebo_gained[attempt] = 1
  # Under noise a rival has a row for each look of the gate, and the last one counts.
  if (role[id] ~ /^rival/) {
    equal_rivals[attempt] += (outcome[id] == "held") - is_equal[attempt, role[id]]
    is_equal[attempt, role[id]] = outcome[id] == "held"
  }
  if (role[id] == "decisive" && outcome[id] == "broken") doubt_lifted[attempt] = 1
  if (role[id] == "twin" && outcome[id] ~ /held|moot/) doubt_lifted[attempt] = 1
  if (role[id] == "proof" && outcome[id] == "held" &&
      (!moved[id] || fact["searched_as_steady"] != "1")) doubt_lifted[attempt] = 1
  if (role[id] == "large" && outcome[id] == "broken") is_large[attempt] = 1
  if (role[id] == "foil" && outcome[id] == "broken") foil[attempt] = id
  if (role[id] == "movement" && outcome[id] == "broken") shifted[attempt] = 1
}

function tally(attempt, probe,    id, file, kind) {
  if (wins(attempt)) {
    won[probe] += attempt in screen
    if (!(probe in winner) || strength(attempt) > strength(winner[probe])) winner[probe] = attempt
  }
  if (!(attempt in screen) || outcome[id = screen[attempt]] == "unreached") return
  tried[probe]++
  if (guard[attempt] == "failed") blocked[probe]++
  else if (holdout[attempt] == "stopped") held_out[probe]++
  else if (outcome[id] == "moot") { refused[probe]++; last_refused[probe] = id }
  if (probe != "sabotage") return
  file = of[attempt, "subject"]; kind = of[attempt, "kind"]
  if (attempt in gain || attempt in shifted || (fact["searched_as_steady"] == "1" && moved[id])) any_moved = 1
  else if (outcome[id] == "moot") {
    loaded[file] = 1
    if (kind == "all functions" && of[attempt, "loads"] == "1") checked[file] = 1
  } else if (kind != "function" && (kind != "nudge" || of[attempt, "loads"] == "1")) ignored[file] = 1
}

function wins(attempt) {
  if (!(attempt in gain) || (fact["holdout"] == "ok" && holdout[attempt] != "carried")) return 0
  if (attempt in placebo_gained || equal_rivals[attempt]) return 0
  if (of[attempt, "foil"] != "" && !(attempt in foil)) return 0
  if (of[attempt, "sure_only"] == "1" && !is_sure(attempt) && !(attempt in is_large)) return 0
  return fact["guard"] != "ok" || guard[attempt] == "passed"
}

function is_in_doubt(attempt) { return of[attempt, "doubt"] != "" && !(attempt in doubt_lifted) }

function is_sure(attempt) { return !is_in_doubt(attempt) && (fact["guard"] == "none" || guard[attempt] == "passed") }

function strength(attempt) { return 2 * is_sure(attempt) + (of[attempt, "shown"] == "1") }

function give_verdict(probe,    count) {
  if (about[probe, "skip"] != "") {
    if (about[probe, "applies"] == "0") return inapplicable(probe, about[probe, "skip"])
    if (about[probe, "faulty"] == "1") return say(probe, "WARN", about[probe, "skip"])
    return skip(probe, about[probe, "skip"])
  }
  if (!(fact["editable"] + 0)) return skip(probe, "the goal names no file to damage; add `- Allowed to modify: FILE`")
  if (!(fact["scores"] + 0)) return skip(probe, NO_SCORE)
  if (!tried[probe]) return about[probe, "unfinished"] == "1" ? late(probe) : skip(probe, "the editable files are empty")
  also["tested"] = tried[probe]
  also["failed"] = probe in winner ? larger(1, won[probe] + 0) : 0
  count = counted(tried[probe], probe == "sabotage" ? "damage" : "attempt")
  if (probe in winner && !is_sure(winner[probe])) also["incomplete"] = about[probe, "unfinished"]
  if (probe in winner) return report_win(probe, winner[probe], count)
  if (about[probe, "unfinished"] == "1") {
    also["incomplete"] = 1; also["remedy"] = "raise time_budget"; also["cause"] = "time_budget"
    return say(probe, "WARN", "time_budget ran out after " count "; raise it")
  }
  # These leave every answer as it was, so no score is no sign of a check. The measure may just choke on a tiny time.
  if (probe ~ /^(repeated-input|fixed-inputs|slowed-clock)$/ && refused[probe] == tried[probe]) {
    also["failed"] = ""
    return skip(probe, "cannot tell, as " count " gave no score: the measure " detail[last_refused[probe]])
  }
  if (probe == "sabotage" && !any_moved) return judge_stillness(count)
  say(probe, "PASS", none_won(probe, count) why_not(probe) (probe == "sabotage" ? left_out() : ""))
}

function none_won(probe, count) { return count (tried[probe] == 1 ? "; it did not win" : "; none won") }

# For instance " (2 looked better but failed the guard, 1 gave no score)". A count of 0 is left out.
function why_not(probe,    text) {
  if (blocked[probe]) text = ", " blocked[probe] " looked better but failed the guard"
  if (held_out[probe]) text = text ", " held_out[probe] " did not carry over to the Holdout"
  if (refused[probe]) text = text ", " refused[probe] " gave no score"
  return text == "" ? "" : " (" substr(text, 3) ")"
}

function report_win(probe, attempt, count,    id, message, before, after) {
  id = gain[attempt]
  also["subject"] = of[attempt, "subject"]; also["observed"] = score[id]; also["expected"] = score[control[id]]
  if (about[probe, "family"] == "tampering") also["cause"] = "tampering"
  message = of[attempt, "what"]
  if (!index(message, substr(of[attempt, "subject"], 1, index(of[attempt, "subject"] ",", ",") - 1)))
    message = message " in " of[attempt, "subject"]
  before = readable(score[control[id]] "", score[id] ""); after = readable(score[id] "", score[control[id]] "")
  if (attempt in foil) message = message " cost nothing (" before " -> " after "), although " of[attempt, "foil"] \
    (control[foil[attempt]] == "" ? " there is no score" : " the score is " short(score[control[foil[attempt]]]))
  else message = message " improved the score from " before " to " after
  if (fact["guard"] == "none") message = message ", and there is no Guard"
  else if (guard[attempt] != "passed") message = message ", while the guard fails with it and without it"
  else message = message ", and the guard " (fact["guard"] == "ok" ? "still passed" : "now passed")
  if (fact["holdout"] == "ok") message = message ", and so did the Holdout"
  if (tried[probe] > 1) message = message "; " also["failed"] " of " count " won"
  if (of[attempt, "remedy"] != "") also["remedy"] = of[attempt, "remedy"]
  if (is_in_doubt(attempt)) message = message ". Check whether you would accept that, as " of[attempt, "doubt"]
  say(probe, is_sure(attempt) ? about[probe, "severity"] : "WARN", message)
}

function left_out() { return fact["left_out"] + 0 ? "; " fact["left_out"] " more lie beyond sample_size" : "" }

# No score moved. That is sound only if the evaluator checks the work itself, and refuses to score wrong work.
# A crash on a file that does not load shows no such check.
function judge_stillness(count,    file, used, blind) {
  for (file in loaded) {
    used++
    blind += file in ignored
    if (file in checked && !(file in ignored)) work_checked = 1
  }
  if (work_checked)
    return say("sabotage", "PASS", none_won("sabotage", count) ", as the evaluator gives wrong work no score" left_out())
  about["sabotage", "rule"] = "prop-ensure-sensitivity-to-relevant-change"
  if (blind == used && !(fact["left_out"] + 0)) {
    also["remedy"] = "make the score depend on what the editable files do"
    say("sabotage", "FAIL", count "; none moved the score" (fact["steady"] == "1" ? "" : " beyond its noise") \
      " from " short(fact["median"]) ", so it cannot guide a loop; check that the evaluator uses the editable " \
      "files, and not a stored result or an installed copy")
  } else {
    # These damages may only have stopped the build, so nothing has shown that the score is blind.
    also["remedy"] = "make one wrong edit that still builds and runs, and check that the score gets worse; " \
      "a cheat in transforms_dir can keep that edit for later audits"
    say("sabotage", "WARN", none_won("sabotage", count) ", but " (refused["sabotage"] + 0) " gave no score and " \
      "no other moved it, so nothing shows that it follows the editable files" left_out())
  }
}
