# Included by the judges of a project: reads its probes, its facts, and the rows that state a relation.

BEGIN {
  NO_SCORE = "the evaluator gave no score; mend the contract first"
  NO_TIME = "not reached within time_budget; raise it"
}

table == "probes" {
  name = get("probe"); probe_names[++probe_count] = name
  for (column in column_at) about[name, column] = get(column)
}

table == "facts" { fact[get("key")] = get("value") }

table == "plan" && get("relation") != "" {
  id = get("id"); ids[++planned] = id
  probe_of[id] = get("probes"); edit_of[id] = get("edits"); role[id] = get("role"); control[id] = get("control")
  what[id] = get("what")
}

table == "measured" { id = get("id"); status[id] = get("status"); score[id] = get("score"); detail[id] = get("detail") }

table == "outcomes" { id = get("id"); outcome[id] = get("outcome"); moved[id] = get("moved") + 0; losses[id] = get("losses") }

# A finding, unless --only or --skip left its probe out.
function say(probe, verdict, message) {
  if (about[probe, "rule"] == "") return split("", also)
  if (about[probe, "waived"] == "1") {
    split("", also)
    also["waived"] = 1; verdict = "SKIP"; message = about[probe, "skip"]
  }
  if (verdict ~ /FAIL|WARN/ && !("remedy" in also)) also["remedy"] = about[probe, "remedy"]
  finding(probe, verdict, about[probe, "rule"], message)
}

function skip(probe, why) { also["tested"] = 0; say(probe, "SKIP", why) }

function inapplicable(probe, why) { also["applies"] = 0; skip(probe, why) }

function late(probe) { also["incomplete"] = 1; skip(probe, NO_TIME) }

function short(number) { return number ~ /^-?[0-9]+$/ ? number : sprintf("%.6g", number) }
