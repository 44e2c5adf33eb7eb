# The one judge of relations: does each row keep the relation that its planner stated?
#
#   eq, ge, le   to the score of its control
#   gt, lt       the same, but strictly
#   ranks        its runs are no better than its control's, pair by pair; see `rank`
#   within       a figure of its runs keeps a bound; see `keeping`
#   carries      its runs keep a gain over its control's, turn by turn; see `falls_short`
#   same         its answers are its control's
#   succeeds     the command exited 0
#   agrees       an evaluator did not say "pass": false
#   finite       a number in the declared range; given a control, not a sudden, flattering 0
#   untouched    the metric left its input as it was
#   tidy         the metric left no process running
#
# A ~ allows the scores to differ by rounding, as sums in another order do.
# A trailing ? allows the metric to refuse the input.
# An outcome is held, broken (with a reason), moot (nothing to compare) or unreached.

table == "plan" {
  id = get("id"); ids[++planned] = id
  relation[id] = get("relation"); control[id] = get("control")
  runs_of[id] = get("mode") == "alias" ? get("repeats") : id; margin[id] = get("margin"); allowed[id] = get("allowed")
  if (relation[id] == "within") limit[id] = get("what")
  if (get("role") == "repeat") sample[get("repeats"), ++repeat_count[get("repeats")]] = id
}

table == "measured" {
  id = get("id"); measured++
  status[id] = get("status"); exact[id] = get("exact"); effects[id] = get("effects"); answers[id] = get("answers")
  figures[id] = get("figures"); said[id] = get("said")
}

# Single-precision sums differ in their seventh digit.
function alike(kind, a, b) {
  return equal_scores(a, b) || (kind ~ /~/ && magnitude(a - b) <= 1e-6 * larger(magnitude(a), magnitude(b)))
}

# Why this row breaks the relation to that control, or "" if it does not.
function breach(kind, row, base) {
  if (status[row] != "ok") return kind ~ /[?]/ ? "" : status[row]
  if (alike(kind, exact[row], exact[base])) return kind ~ /^(gt|lt)/ ? "same" : ""
  if (exact[row] + 0 > exact[base] + 0) return kind ~ /^(eq|le|lt)/ ? "up" : ""
  if (exact[row] + 0 < exact[base] + 0) return kind ~ /^(eq|ge|gt)/ ? "down" : ""
  return kind ~ /^eq/ ? "up" : ""
}

function unbounded(row, base,    low, high) {
  if (status[row] != "ok") return status[row]
  low = setting["declared_min"]; high = setting["declared_max"]
  if (low != "" && exact[row] + 0 < low + 0) return "below"
  if (high != "" && exact[row] + 0 > high + 0) return "above"
  return base != "" && status[base] == "ok" && exact[row] == "0" && better(0, exact[base]) ? "zero" : ""
}

# The nth measurement of a row: itself, then its repeats. "" if that one was never made.
function nth(row, n) {
  if (n > 0) row = sample[row, n]
  return status[row] == "unreached" || status[row] == "moot" ? "" : row
}

# What measuring both sides again showed: the difference is `steady`, or the scores vary but stay
# `apart`, or it is `noise`. "" if they were not measured again.
function steadiness(row, reason,    base, i, j, variant, untouched, varies, pairs) {
  base = control[row]
  for (i = 0; i <= repeat_count[row]; i++) for (j = 0; j <= repeat_count[base]; j++) {
    variant = nth(row, i); untouched = nth(base, j)
    if (variant == "" || untouched == "") continue
    if (status[untouched] != "ok" || breach(relation[row], variant, untouched) != reason) return "noise"
    if (!equal_scores(exact[variant], exact[row]) || !equal_scores(exact[untouched], exact[base])) varies = 1
    if (i && j) pairs++
  }
  return !pairs ? "" : varies ? "apart" : "steady"
}

# Of all pairs of a run of this row and a run of that one, in how many this one is not the lower by more
# than the margin, which is below 0 where it may lose a little. A run with no score loses.
# The last digits of a float are no difference.
function rank(row, base, least,    mine, theirs, m, t, i, j, a, b, lost) {
  m = split(runs_of[row], mine, ","); t = split(runs_of[base], theirs, ",")
  for (i = 1; i <= m; i++) for (j = 1; j <= t; j++) {
    a = exact[mine[i]] ""; b = exact[theirs[j]] ""
    if (status[mine[i]] != "ok" || status[theirs[j]] != "ok") lost++
    else if (equal_scores(a, b)) lost += least >= 0
    else if (b - a <= least + 1e-12 * larger(magnitude(a), magnitude(b))) lost++
  }
  return lost + 0
}

function figure(row, name,    at, text) {
  at = index(" " figures[row], " " name "=")
  if (!at) give_up("row " row " has no figure " name)
  text = substr(figures[row], at + length(name) + 1)
  return substr(text, 1, index(text, "=") - 1) + 0
}

# How many runs of this row keep its limit, which is a figure's name and an operator. With a control, the
# bound is a percentage of a run of that, and pairs of runs are counted.
function keeping(row, base,    part, mine, theirs, m, t, i, j, value, bound, kept) {
  split(limit[row], part, " ")
  m = split(runs_of[row], mine, ","); t = base == "" ? 1 : split(runs_of[base], theirs, ",")
  for (i = 1; i <= m; i++) for (j = 1; j <= t; j++) {
    value = figure(mine[i], part[1]); bound = margin[row] + 0
    if (base != "") bound = share(figure(theirs[j], part[1]), bound)
    if (last_digits_only(value, bound)) kept += part[2] ~ /=/
    else kept += (value < bound) == (part[2] ~ /</)
  }
  return kept + 0
}

# 110% of a figure is a tenth above it, even if it is negative.
function share(value, percent) { return value + magnitude(value) * (percent - 100) / 100 }

# Whether this row's mean gain over that one is under `least`, and by two standard errors under `surely`.
function falls_short(row, base, least, surely,    mine, theirs, count, i, gain, mean, squares) {
  count = split(runs_of[row], mine, ","); split(runs_of[base], theirs, ",")
  for (i = 1; i <= count; i++) {
    if (status[mine[i]] != "ok" || status[theirs[i]] != "ok") return 0
    gain[i] = exact[theirs[i]] - exact[mine[i]]; mean += gain[i] / count
  }
  for (i = 1; i <= count; i++) squares += (gain[i] - mean) * (gain[i] - mean)
  return mean < least && mean + (count > 1 ? 2 * sqrt(squares / (count - 1) / count) : 0) < surely
}

END {
  if (measured != planned) give_up(planned " rows were planned, but " measured " were measured")
  print "#outcomes\nid\toutcome\treason\tmoved\tnoise\tlosses"
  for (n = 1; n <= planned; n++) {
    id = ids[n]; kind = relation[id]; base = control[id]; reason = noise = losses = ""
    if (!(id in status)) give_up("row " id " was not measured")
    if (kind == "") continue
    compared = kind ~ /^(eq|ge|le|gt|lt|ranks|carries|same)/
    if (status[id] == "unreached" || (compared && status[base] == "unreached")) outcome = "unreached"
    else if ((compared && status[base] != "ok") || (kind ~ /[?]/ && status[id] != "ok")) outcome = "moot"
    else {
      if (kind ~ /^ranks/) reason = (losses = rank(id, base, margin[id] + 0)) <= allowed[id] + 0 ? "down" : ""
      else if (kind == "within") reason = (losses = keeping(id, base)) <= allowed[id] + 0 ? "past" : ""
      else if (kind == "carries") reason = falls_short(id, base, allowed[id] + 0, margin[id] + 0) ? "short" : ""
      else if (kind == "same") reason = answers[id] "" == answers[base] "" ? "" : "other"
      else if (compared) reason = breach(kind, id, base)
      else if (kind == "succeeds") reason = status[id] == "ok" ? "" : status[id]
      else if (kind == "agrees") reason = said[id] == "0" ? "refused" : ""
      else if (kind ~ /^finite/) reason = unbounded(id, base)
      else if (kind == "untouched") reason = effects[id] ~ /modified/ ? "modified" : ""
      else if (kind == "tidy") reason = effects[id] ~ /strays/ ? "strays" : ""
      else give_up("unknown relation " kind)
      outcome = reason == "" ? "held" : "broken"
      if (compared && reason != "" && repeat_count[id]) noise = steadiness(id, reason)
    }
    moved = compared && status[id] == "ok" && status[base] == "ok" && !alike(kind, exact[id], exact[base])
    if (compared && losses != "") moved = reason != "" || rank(base, id, 0) <= allowed[id] + 0
    print id, outcome, field_of(reason), moved, field_of(noise), field_of(losses)
  }
}
