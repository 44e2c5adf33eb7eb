#include evidence.awk
# One finding for each probe, from the outcomes of its rows.
# A row that held counts for every probe that it covers. Only a row with one probe can fail it.

BEGIN {
  FLOAT_RULE = "det-control-floating-point-and-accumulation"
  CALM_CALLS = 3  # repeats that agreed, after which a difference stands though it was not measured again
}

END {
  for (n = 1; n <= planned; n++) weigh_noise(ids[n])
  for (n = 1; n <= planned; n++) {
    count = split(probes_of[ids[n]], covered, ",")
    for (c = 1; c <= count; c++) tally(covered[c], ids[n], count == 1)
    # The steps of a search name no probe, so as not to count as its trials, but it misses them all the same.
    if (!count && outcome[ids[n]] == "unreached" && (role[ids[n]], "probe") in about) tally(role[ids[n]], ids[n], 0)
  }
  for (p = 1; p <= probe_count; p++)
    if (about[probe_names[p], "judge"] == "" && !skipped(probe_names[p])) give_verdict(probe_names[p])
}

# What this check's own rows say about noise, and which differences there was no time to measure again.
function weigh_noise(id) {
  if (probes_of[id] == "repeat" && outcome[id] == "broken") seen_noisy = 1
  if (probes_of[id] == "repeat" && outcome[id] == "held") calm_calls++
  if (role[id] == "repeat" && status[id] == "unreached") unrepeated[repeats[id]] = 1
}

function is_noisy(probe) { return probe != "repeat" && (seen_noisy || about[probe, "doubt"] == "1") }

function tally(probe, id, alone) {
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
    if (noise[id] == "noise") noisy[probe] = id
    else count_failure(probe, id)
  }
}

# Counts are kept by kind: "own" for the user's artifacts, and "built-in" for our specimens.
function kind_of(probe, id) { return built_in[id] && about[probe, "noun"] == "" ? "built-in" : "own" }

function count_trial(probe, id) {
  trials[probe]++; trials_on[probe, kind_of(probe, id)]++
  if (!tested_on[probe, subject[id]]++) tested[probe, kind_of(probe, id)]++
}

function count_failure(probe, id,    gain, proved) {
  # A few repeats that happen to agree prove nothing of a noisy metric.
  proved = noise[id] != "" && (!(id in unrepeated) || (noise[id] == "steady" && !is_noisy(probe)))
  # Noise explains a difference between two scores, but not a crash on an edge input.
  if (proved || relation[id] !~ /^(eq|ge|le)/) confirmed[probe] = 1
  if (id in unrepeated && probe != "repeat") unproved[probe] = 1
  if (!(probe in failing) || proved) failing[probe] = id
  if (!failed_on[probe, subject[id]]++) failed[probe, kind_of(probe, id)]++
  if (reason[id] !~ /^(up|down)$/ || !last_digits_only(exact[id], exact[control[id]])) coarse[probe] = 1
  if (reason[id] ~ /^(up|down)$/ && exact[control[id]] + 0 != 0) {
    gain = 100 * magnitude((exact[id] - exact[control[id]]) / exact[control[id]])
    best_gain[probe] = larger(best_gain[probe] + 0, gain)
  }
}

function give_verdict(probe,    doubtful, id) {
  also["tested"] = tested[probe, tested[probe, "own"] ? "own" : "built-in"] + 0
  doubtful = probe in noisy || is_noisy(probe)
  if (probe in failing) {
    id = probe in example ? example[probe] : failing[probe]
    if (probe in confirmed) return fail(probe, id)
    if (!doubtful && (!(probe in unproved) || calm_calls + about[probe, "calm_calls"] >= CALM_CALLS))
      return fail(probe, id)
    if (!doubtful) return cut_short(probe, "there was no time to rule out noise, but " fault_message(probe, id))
  }
  also["incomplete"] = probe in unreached || about[probe, "unmade"] == "1"
  if (probe in failing || probe in noisy)
    return say_too_noisy(probe, about[probe, "on_noise"], \
      "cannot tell: the score also changes between identical calls; fix that noise, or set metric_tolerance")
  if (trials[probe]) return pass(probe)
  if (about[probe, "optional"] == "1" && !(probe in unreached)) return split("", also)
  finding(probe, about[probe, "on_untried"], about[probe, "rule"], \
    probe in why_not ? why_not[probe] : about[probe, "untried"])
}

function pass(probe,    own, kind, tried) {
  also["failed"] = 0
  own = tested[probe, "own"] + 0
  kind = own ? "own" : "built-in"
  tried = own ? counted(own, noun_of(probe)) : specimens(probe) " only"
  if (trials_on[probe, kind] > tested[probe, kind]) tried = trials_on[probe, kind] " trials on " tried
  if (probe in unreached) tried = tried ", " unreached[probe] " more not reached"
  else if (about[probe, "unmade"] == "1") tried = tried ", with no time to edit the rest"
  # A fault may show in one trial only, so no share of them can speak for the rest.
  if (also["incomplete"])
    return cut_short(probe, "cut short: " about[probe, "held"] ", but too little was tried (" tried ")")
  if (about[probe, "must_move"] == "1" && !(probe in ever_moved))
    return finding(probe, "WARN", about[probe, "rule"], about[probe, "cause"] " never moved the score (" tried ")")
  finding(probe, "PASS", about[probe, "rule"], about[probe, "held"] " (" tried ")" about[probe, "remark"])
}

function noun_of(probe) { return about[probe, "noun"] != "" ? about[probe, "noun"] : NOUN }

function specimens(probe) {
  return tested[probe, "built-in"] == 1 ? "a built-in specimen" : tested[probe, "built-in"] " built-in specimens"
}

function how_often(probe,    own) {
  own = counted(tested[probe, "own"] + 0, noun_of(probe))
  if (failed[probe, "own"]) return failed[probe, "own"] " of " own
  return (tested[probe, "built-in"] == 1 ? "" : failed[probe, "built-in"] " of ") specimens(probe) \
    (tested[probe, "own"] ? ", but on 0 of " own : " only")
}

function fail(probe, id,    rule, message, kind) {
  rule = about[probe, "rule"]
  message = fault_message(probe, id)
  if (!(probe in coarse)) {
    message = message "; only the last digits differ, which metric_tolerance can allow"
    if (rule ~ /^det-/) rule = FLOAT_RULE
  }
  kind = failed[probe, "own"] ? "own" : "built-in"
  also["tested"] = tested[probe, kind]; also["failed"] = failed[probe, kind]; also["subject"] = subject[id]
  also["observed"] = score[id]; also["expected"] = score[control[id]]; also["cause"] = about[probe, "root"]
  if (reason[id] == "above") also["expected"] = setting["declared_max"]
  if (reason[id] == "below") also["expected"] = setting["declared_min"]
  finding(probe, about[probe, "severity"], rule, message about[probe, "advice"])
}

# What went wrong, how often, and in the row that is its example.
function fault_message(probe, id,    share, cause, scores) {
  share = how_often(probe)
  if (reason[id] == "modified") return "the metric modified its input on " share
  if (reason[id] == "strays") return "the metric left child processes running on " share
  if (relation[id] ~ /^finite/) return "on " what[id] ", the metric " unbounded(id) "; " share " failed"
  cause = about[probe, "cause"]
  if (status[id] != "ok") return cause " broke the metric on " share "; after " what[id] ", it " detail[id]
  scores = from_to(score[control[id]] "", score[id] "") " after " what[id]
  if (relation[id] ~ /^eq/) return cause " moved the score on " share "; " scores
  if (relation[id] ~ /^(gt|lt)/) return cause " left the score no worse on " share "; " scores
  if (relation[id] ~ /[?]/)
    return cause " improved the score" gain_of(probe) " with no real change on " share "; in the example, " scores
  cause = cause (better(exact[id], exact[control[id]]) ? " improved" : " worsened")
  return cause " the score on " share "; " scores
}

function gain_of(probe,    gain) {
  gain = best_gain[probe] + 0
  if (!gain) return ""
  return (failed[probe, "own"] + failed[probe, "built-in"] > 1 ? " by up to " : " by ") sprintf(gain < 10 ? "%.2g" : "%.0f", gain) "%"
}

function beside(id, bound) { return readable(score[id] "", setting[bound] "") }

function unbounded(id) {
  if (reason[id] == "above") return "gave " beside(id, "declared_max") ", above declared_max " setting["declared_max"]
  if (reason[id] == "below") return "gave " beside(id, "declared_min") ", below declared_min " setting["declared_min"]
  if (reason[id] == "zero")
    return "gave 0, though a part of it scores " readable(score[control[id]] "", 0) ", as if it had given up silently"
  return detail[id]
}
