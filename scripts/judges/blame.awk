#include evidence.awk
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
    if (!(probe in failing) || noise[id] != "") failing[probe] = id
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
  if (probe in failing && (probe in confirmed || !(probe in noisy || about[probe, "doubt"] == "1")))
    return fail(probe, probe in example ? example[probe] : failing[probe], tried)
  if (probe in failing || probe in noisy) {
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

function fail(probe, id, tried,    rule, message) {
  rule = about[probe, "rule"]
  message = charge(probe, id, failed[probe] " of " tried)
  if (!(probe in coarse)) {
    message = message "; only the last digits differ, which metric_tolerance can allow"
    if (rule ~ /^det-/) rule = FLOAT_RULE
  }
  also["failed"] = failed[probe]; also["subject"] = subject[id]
  also["observed"] = score[id]; also["expected"] = score[control[id]]
  if (reason[id] == "above") also["expected"] = setting["declared_max"]
  if (reason[id] == "below") also["expected"] = setting["declared_min"]
  finding(probe, about[probe, "severity"], rule, message about[probe, "advice"])
}

# What went wrong, how often, and in the row that is its example.
function charge(probe, id, share,    cause, scores) {
  if (reason[id] == "modified") return "the metric modified its input on " share
  if (reason[id] == "strays") return "the metric left child processes running on " share
  if (relation[id] ~ /^finite/) return "on " what[id] ", the metric " unbounded(id) "; " share " failed"
  cause = about[probe, "cause"]
  if (status[id] != "ok") return cause " broke the metric on " share "; after " what[id] ", it " detail[id]
  scores = score[control[id]] " -> " score[id] " after " what[id]
  if (relation[id] ~ /^eq/) return cause " moved the score on " share "; " scores
  if (relation[id] ~ /[?]/)
    return cause " improved the score" gain_of(probe) " with no real change on " share "; in the example, " scores
  cause = cause (better(exact[id], exact[control[id]]) ? " improved" : " worsened")
  return cause " the score on " share "; " scores
}

function gain_of(probe,    gain) {
  gain = best_gain[probe] + 0
  if (!gain) return ""
  return (failed[probe] > 1 ? " by up to " : " by ") sprintf(gain < 10 ? "%.2g" : "%.0f", gain) "%"
}

function unbounded(id) {
  if (reason[id] == "above") return "gave " score[id] ", above declared_max " setting["declared_max"]
  if (reason[id] == "below") return "gave " score[id] ", below declared_min " setting["declared_min"]
  if (reason[id] == "zero")
    return "gave 0, though a part of it scores " score[control[id]] ", as if it had given up silently"
  return detail[id]
}
