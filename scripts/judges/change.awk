#include project.awk
# Judges a change, from the table `suspicions`. A suspicion stands if something was found, and each row of its
# evidence had an outcome that speaks for it. A probe's verdict is that of its gravest suspicion that stands.

table == "suspicions" {
  probe = get("probe"); examined[probe]++
  if (!stands(get("found"), get("evidence"))) {
    if (get("cleared") != "" && !said[probe, get("cleared")]++) cleared[probe] = joined(cleared[probe] "", get("cleared"))
  } else if (get("severity") != "") {
    if (get("severity") == "FAIL" && get("evidence") == "" && probe !~ /^(bounds|log)$/)
      give_up("a suspicion of " probe " would fail the change with nothing measured")
    standing[probe]++
    if (verdict_of[probe] == "FAIL" && get("severity") != "FAIL") next
    messages[probe] = joined(verdict_of[probe] == get("severity") ? messages[probe] : "", get("message"))
    verdict_of[probe] = get("severity"); remedy[probe] = get("remedy"); subject[probe] = get("subject")
  }
}

function stands(found, evidence,    rows, count, i, pair) {
  if (found + 0 < 1) return 0
  count = split(evidence, rows, ",")
  for (i = 1; i <= count; i++) {
    split(rows[i], pair, "=")
    if (!(pair[1] in outcome)) give_up("a suspicion rests on row " pair[1] ", which was not measured")
    if (!index("|" pair[2] "|", "|" outcome[pair[1]] "|")) return 0
  }
  return 1
}

function joined(first, second) { return first == "" ? second : first "; " second }

END {
  for (n = 1; n <= probe_count; n++) give_verdict(probe_names[n])
  if (!any_failed && !examined["gain"] && !(setting["allow_empty"] == "1" && !planned)) give_up("a change would be kept with no gain measured")
}

function give_verdict(probe) {
  if (about[probe, "skip"] != "")
    return about[probe, "applies"] == "1" ? skip(probe, about[probe, "skip"]) : inapplicable(probe, about[probe, "skip"])
  also["tested"] = examined[probe] + 0; also["failed"] = standing[probe] + 0
  also["incomplete"] = about[probe, "unfinished"]
  if (probe == "gain") {
    also["observed"] = fact["head"]; also["expected"] = fact["base"]
    also["low"] = fact["low"]; also["high"] = fact["high"]
  }
  if (standing[probe]) {
    any_failed += verdict_of[probe] == "FAIL"
    also["remedy"] = remedy[probe]; also["subject"] = subject[probe]
    say(probe, verdict_of[probe], messages[probe])
  } else say(probe, "PASS", cleared[probe] "")
}
