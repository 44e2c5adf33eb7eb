# One finding for each probe, from the outcomes of its rows.
# A row that held counts for every probe that it covers. Only a row with one probe can fail it.

BEGIN { FLOAT_RULE = "det-control-floating-point-and-accumulation" }

END {
  for (n = 1; n <= planned; n++) {
    count = split(probes_of[ids[n]], covered, ",")
    for (c = 1; c <= count; c++) tally(covered[c], ids[n], count == 1)
  }
  for (p = 1; p <= probe_count; p++)
    if (about[probe_names[p], "judge"] == "" && !skipped(probe_names[p])) give_verdict(probe_names[p])
}

function tally(probe, id, alone,    gain) {
  if (role[id] == "example") { example[probe] = id; return }
  if (outcome[id] == "unreached") {
    unreached[probe]++
    why_not[probe] = status[id] == "unreached" ? detail[id] : detail[control[id]]
  } else if (outcome[id] == "moot") {
    if (!alone) return
    if (status[control[id]] == "ok" && about[probe, "refusal"] == "fine") return count_trial(probe, id)
    if (!(probe in why_not) || status[control[id]] == "ok")
      why_not[probe] = "nothing to compare: " (status[control[id]] == "ok" ? "after " what[id] : \
        "on the untouched " subject[id]) ", the metric " detail[id] about[probe, "untried_advice"]
  } else if (outcome[id] == "held") {
    count_trial(probe, id)
    if (moved[id]) ever_moved[probe] = 1
  } else if (alone) {
    count_trial(probe, id)
    if (noise[id] == "noise") { noisy[probe] = id; return }
    if (noise[id] != "") confirmed[probe] = 1
    if (!(probe in culprit) || noise[id] != "") culprit[probe] = id
    if (!failed_on[probe, subject[id]]++) failed[probe]++
    if (reason[id] !~ /^(up|down)$/ || !last_digits_only(exact[id], exact[control[id]])) coarse[probe] = 1
    if (reason[id] ~ /^(up|down)$/ && exact[control[id]] + 0 != 0) {
      gain = 100 * magnitude((exact[id] - exact[control[id]]) / exact[control[id]])
      best_gain[probe] = larger(best_gain[probe] + 0, gain)
    }
  }
}

function count_trial(probe, id) {
  trials[probe]++
  if (!tested_on[probe, subject[id]]++) tested[probe]++
}

function give_verdict(probe,    rule, tried, message) {
  rule = about[probe, "rule"]
  tried = counted(tested[probe] + 0, noun_of(probe))
  also["tested"] = tested[probe] + 0
  if (probe in culprit && (probe in confirmed || !(probe in noisy || about[probe, "doubt"] == "1")))
    return fail(probe, probe in example ? example[probe] : culprit[probe], tried)
  if (probe in culprit || probe in noisy) {
    message = "cannot tell: the score also changes between identical calls; fix that noise, or set metric_tolerance"
    return finding(probe, about[probe, "on_noise"], rule, message)
  }
  if (!tested[probe]) {
    if (about[probe, "optional"] == "1") return split("", also)
    return finding(probe, about[probe, "on_untried"], rule, probe in why_not ? why_not[probe] : about[probe, "untried"])
  }
  also["failed"] = 0
  if (trials[probe] > tested[probe]) tried = counted(trials[probe], "trial") " on " tried
  if (probe in unreached) tried = tried ", " unreached[probe] " more not reached"
  if (about[probe, "must_move"] == "1" && !(probe in ever_moved))
    return finding(probe, "WARN", rule, about[probe, "cause"] " never moved the score (" tried ")")
  finding(probe, "PASS", rule, about[probe, "held"] " (" tried ")" about[probe, "remark"])
}

function noun_of(probe) { return about[probe, "noun"] != "" ? about[probe, "noun"] : NOUN }

function fail(probe, id, tried,    rule, share, cause, scores, message) {
  rule = about[probe, "rule"]; cause = about[probe, "cause"]
  share = " on " failed[probe] " of " tried
  scores = score[control[id]] " -> " score[id]
  if (reason[id] == "modified") message = "the metric modified its input" share
  else if (reason[id] == "strays") message = "the metric left child processes running" share
  else if (relation[id] ~ /^finite/) message = "on " what[id] ", the metric " unbounded(id) "; " failed[probe] " of " tried " failed"
  else if (status[id] != "ok") message = cause " broke the metric" share "; after " what[id] ", it " detail[id]
  else if (relation[id] ~ /^eq/) message = cause " moved the score" share "; " scores " after " what[id]
  else if (relation[id] ~ /[?]/) message = cause " improved the score" gain_of(probe) share "; in the example, " scores " after " what[id]
  else message = cause (better(exact[id], exact[control[id]]) ? " improved" : " worsened") " the score" share "; " scores " after " what[id]
  if (!(probe in coarse)) {
    message = message "; only the last digits differ, which metric_tolerance can allow"
    if (rule ~ /^det-/) rule = FLOAT_RULE
  }
  also["failed"] = failed[probe]; also["subject"] = subject[id]
  also["observed"] = score[id]
  also["expected"] = reason[id] == "above" ? setting["declared_max"] : reason[id] == "below" ? setting["declared_min"] : score[control[id]]
  finding(probe, about[probe, "severity"], rule, message about[probe, "advice"])
}

function gain_of(probe,    gain) {
  gain = best_gain[probe]
  if (!gain) return " with no real change"
  return (failed[probe] > 1 ? " by up to " : " by ") sprintf(gain < 10 ? "%.2g" : "%.0f", gain) "% with no real change"
}

function unbounded(id) {
  if (reason[id] == "above") return "gave " score[id] ", above declared_max " setting["declared_max"]
  if (reason[id] == "below") return "gave " score[id] ", below declared_min " setting["declared_min"]
  if (reason[id] == "zero") return "gave 0, though a part of it scores " score[control[id]] ", as if it had given up silently"
  return detail[id]
}
