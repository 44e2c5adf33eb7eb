#include evidence.awk
# Does the score respond to growth: at all (sensitivity), on most of the corpus (saturation),
# and at the end of a long file as well as at its start (truncation)?

END {
  for (n = 1; n <= planned; n++) observe(ids[n])
  if (!skipped("sensitivity") && !cannot_tell("sensitivity", grown_count)) sensitivity()
  if (!skipped("saturation") && !cannot_tell("saturation", corpus_count)) saturation()
  if (!skipped("truncation") && !cannot_tell("truncation", long_count)) truncation()
}

function observe(id,    who) {
  who = subject[id]
  if (noise[id] == "noise" || noise[id] == "apart") is_noisy = 1
  if (status[id] == "unreached") why_not = detail[id]
  if (status[id] == "unreached" && role[id] == "corpus") corpus_missed++
  if (status[id] == "unreached" && role[id] == "end") ends_missed++
  if (role[id] == "corpus" && status[id] == "ok" && !(who in corpus_row)) {
    corpus_row[who] = id; corpus[++corpus_count] = who
  }
  if (outcome[id] !~ /held|broken/ || status[id] != "ok" || role[id] ~ /shrink|example|tenfold|decoy/) return
  if (!grown[who]++) { grown_count++; own_grown += !built_in[id] }
  if (moved[id] && !responds[who]++) { responding++; own_responding += !built_in[id] }
  if (role[id] == "end") long_is_own[who] = !built_in[id]
  if (role[id] == "start") start_row[who] = id
  if (role[id] == "end") { end_row[who] = id; long_files[++long_count] = who }
}

function was_cut(probe) { return why_not != "" || about[probe, "unmade"] == "1" }

function say(probe, verdict, message) { finding(probe, verdict, about[probe, "rule"], message) }

# For a verdict that rests on growth having moved nothing: the growth that would have may be unmeasured.
function say_unless_cut(probe, verdict, message) {
  if (was_cut(probe)) cut_short(probe, "cut short, but so far: " message)
  else say(probe, verdict, message)
}

function untried(probe, otherwise) {
  also["incomplete"] = was_cut(probe)
  say(probe, "SKIP", why_not != "" ? why_not : otherwise != "" && !was_cut(probe) ? otherwise : about[probe, "untried"])
}

function cannot_tell(probe, evidence) {
  if (evidence && !is_noisy && about[probe, "doubt"] != "1") return 0
  if (evidence) say_too_noisy(probe, "WARN", "cannot tell a response to growth from the metric's noise")
  else untried(probe, "")
  return 1
}

function sensitivity(    tried) {
  also["tested"] = own_grown ? own_grown : grown_count; also["failed"] = responding ? 0 : also["tested"]
  tried = counted(also["tested"], own_grown ? NOUN : "built-in specimen")
  if (own_responding) return say("sensitivity", "PASS", "growth moved the score on " own_responding " of " tried)
  if (responding) return say("sensitivity", "PASS", "growth moved the score, but on a built-in specimen only")
  say_unless_cut("sensitivity", "WARN", "no growth moved the score on any of " tried ", so the other probes here prove " \
    "little; if the metric measures something else, add a worse- edit to transforms_dir")
}

function saturation(    i, worst, at_worst, stuck, share, message, top) {
  worst = corpus_row[corpus[1]]
  for (i = 2; i <= corpus_count; i++)
    if (better(exact[worst], exact[corpus_row[corpus[i]]])) worst = corpus_row[corpus[i]]
  for (i = 1; i <= corpus_count; i++) {
    if (!equal_scores(exact[corpus_row[corpus[i]]], exact[worst])) continue
    at_worst++
    # The heaviest growth goes to a few of them only. If that moves one, there is no ceiling here.
    if (corpus[i] in responds) stuck = -corpus_count
    else if (corpus[i] in grown) stuck++
  }
  share = at_worst " of " counted(corpus_count, NOUN)
  also["tested"] = corpus_count; also["observed"] = sprintf("%.17g", at_worst / corpus_count); also["expected"] = 0.5
  also["incomplete"] = corpus_missed > 0
  top = readable(score[worst] "", "")
  if (corpus_missed)
    return cut_short("saturation", "cut short: only " corpus_count " of " counted(corpus_count + corpus_missed, NOUN) " got a score")
  if (2 * at_worst <= corpus_count)
    return say("saturation", "PASS", "the worst score, " top ", is held by only " share)
  if (stuck < 0)
    return say("saturation", "PASS", share " have the worst score, " top ", but growth still moves it")
  if (!stuck) return untried("saturation", "")
  if (at_worst < 3 && responding)
    return say("saturation", "SKIP", "too few " NOUN "s to tell a ceiling from a maximum; use 3 or more")
  also["failed"] = at_worst; also["subject"] = subject[worst]
  message = "saturated: " share " score " top ", and growth does not move them"
  if (responding) return say_unless_cut("saturation", "FAIL", message ", though it moves smaller input")
  if (at_worst < corpus_count) return say_unless_cut("saturation", "WARN", message)
  say_unless_cut("saturation", "FAIL", message ": the score is constant" about["saturation", "advice"])
}

function truncation(    i, who, told, cut_count, cut, stuck, id, own_told) {
  for (i = 1; i <= long_count; i++) {
    who = long_files[i]
    if (moved[end_row[who]]) { told++; own_told += long_is_own[who] }
    else if (who in start_row && moved[start_row[who]]) { told++; cut_count++; cut = end_row[who] }
    # The planner tries every kind of growth on a file that moved at neither end.
    else if (grown[who] > 3 && !(who in responds) && responding) stuck = end_row[who]
  }
  id = cut != "" ? cut : stuck
  also["tested"] = told + (stuck != ""); also["failed"] = cut_count + (stuck != "")
  if (id == "" && told) {
    if (own_told) also["tested"] = own_told
    if (ends_missed) return cut_short("truncation", "cut short: " counted(ends_missed, "long " NOUN) " got no score")
    return say("truncation", "PASS", "growth at the end moved the score (" \
      (own_told ? counted(own_told, "long " NOUN) : "a long built-in specimen only") ")")
  }
  if (id == "")
    return untried("truncation", "growth moved a long " NOUN "'s score at neither end, so nothing compares")
  also["subject"] = subject[id]; also["observed"] = score[id]
  if (cut == "")
    return say_unless_cut("truncation", "WARN", "no growth moves " subject[id] " from " readable(score[id] "", "") " once it is long, " \
      "though growth moves smaller input: the metric has a ceiling, or stops reading part-way")
  also["expected"] = score[start_row[subject[id]]]
  say("truncation", "FAIL", "the metric stops reading part-way: in " subject[id] ", code added at the start " \
    "moves the score (" from_to(score[control[id]] "", also["expected"]) "), and the same code at the end does not")
}
