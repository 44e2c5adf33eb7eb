"""The names that people give to a goal's fields, and the lines on which they write them."""

from __future__ import annotations

import re

from helpers.inputs.goal import target
from helpers.inputs.typed_numbers import narrow

_NAMES = {
    "goal": "goal, objective, 研究目标, 研究目標, 目的",
    "metric": "metric, metrics, success metric, primary metric, metric name, 指标, 指標, 成功指标, 成功指標, "
    "评估指标, 評估指標, 量測指標",
    "target": "target, target score, target value, 目标值, 目標值, 目标分数, 目標分數",
    "goal or target": "目标, 目標",
    "direction": "direction, metric direction, 方向, 优化方向, 優化方向",
    "baseline": "baseline, baseline score, baseline value, current baseline, "
    "基线, 基線, 基准, 基準, 基准值, 基準值",
    "notes": "notes, 备注, 備註",
    "measure": "measure, measure command, measurement command, 测量, 測量, 量測, 测量命令, 測量指令",
    "evaluator": "evaluator, evaluator command, eval command, evaluation command, 评估器, 評估器",
    "extract": "extract, metric extract",
    "guard": "guard, guards, guard command, guard commands, 守卫, 守衛, 护栏, 護欄",
    "holdout": "holdout, holdout command, held out",
    "negated": "negated, score negated, negated score",
    "noise runs": "noise runs, noise run, 重复次数, 重複次數",
    "min delta": "min delta, minimum delta, 最小改进, 最小改進",
    "editable": "allowed to modify, editable, editable files, files allowed to modify, files to modify, "
    "may modify, allowed files, allowed changes, 可修改, 允许修改, 允許修改, 可修改文件, 可修改檔案",
    # Other loops' words. Each counts only where the goal lacks the field that it stands for.
    "primary": "primary",
    "verify": "verify, verify command",
    "scope": "scope, files in scope, in scope files",
    "off limits": "off limits, do not modify, forbidden changes, forbidden files, forbidden, "
    "off limits files, files off limits, do not change, do not edit, do not touch, must not modify, "
    "never modify, not editable, read only, read only files, protected files, frozen files, "
    "禁止修改, 不可修改",
    "history": "history, log, results, iterations, experiments, changelog, 历史, 歷史, 历史记录, 歷史紀錄",
}
_KEYS = {name.replace(" ", ""): key for key, names in _NAMES.items() for name in names.split(", ")}
# Words that are as often prose. They name a field only where the reader asks for `ambiguous` ones.
_AMBIGUOUS = {
    "behaviour": "behaviour",
    "behavior": "behaviour",
    "compare": "compare",
    "comparecommand": "compare",
    "samples": "samples",
    "limit": "limit",
    "limits": "limit",
}
_NUMBERED_GUARD = re.compile(r"^(?:second|third|another|extra|additional)?guard[0-9]*$")
_SHORT = ("behaviour", "metric", "target", "direction", "baseline", "noise runs", "min delta")
# The fields that must never be dropped silently, each with a pattern for the start of its value.
SAFEGUARDS = {"guard": "[`a-z./]", "holdout": "[`a-z./]", "noise runs": "`?[0-9]", "min delta": "`?[0-9.]"}
BULLET = r"\s*(?:(?:[-*+•–·]|[0-9]{1,2}[.)])\s+(?:\[[ xX]\]\s+)?)?"
_FIELD = re.compile(rf"(?:\s*>)*{BULLET}([^:：=\\|]{{1,60}}?)(?:[:：]|\s=\s|\s[—–-]\s)(.*)")
_ROW = re.compile(r"\s*\|([^|]{1,60})\|((?:[^|\\]|\\.)*)\|\s*")
_DASH = r"(?:\s?[—–]+\s?|\s--?\s|\s?[,，;|·]\s?)"
_ONE_LINE = re.compile(
    rf"{BULLET}(.{{1,120}}?){_DASH}([^—–,，;|]{{2,40}}?){_DASH}[*_]*(?:target|目[标標]值?)[*_:：]*\s?(.+)",
    re.I,
)


def key_of(label: str, ambiguous: bool = False) -> str:
    """The field that a label or a heading names, whatever its emphasis, number, emoji or translation."""
    text = narrow(label).lower()
    outside = re.sub(r"\([^()]*\)", "", text)
    parts = [outside]
    if re.search("[\u4e00-\u9fff]", text):
        parts = [re.sub("[^a-z]", "", text), re.sub("[^\u4e00-\u9fff]", "", outside)]
    names = (re.sub(r"^[\W\d_]+|[\W_]", "", part) for part in parts)
    names = (_NUMBERED_GUARD.sub("guard", name) for name in names)
    keys = (_KEYS.get(name) or (_AMBIGUOUS.get(name) if ambiguous else "") for name in names)
    return next(filter(None, keys), "")


def labelled(line: str) -> tuple[str, str] | None:
    """The label and the value of `- **Label:** value`, or of a table's row of two cells."""
    row = _ROW.fullmatch(line)
    if row:
        heads = key_of(row[2]) or row[2].strip(" *").lower() in ("value", "command")
        return None if heads else (row[1], row[2].strip().replace("\\|", "|"))
    match = _FIELD.fullmatch(line)
    if not match:
        return None
    label, value = match[1].strip(), match[2].strip()
    opening = re.match(r"[*_]*", label)
    marks = opening.group() if opening else ""
    if marks and not label.endswith(marks):  # the emphasis closes after the colon, or at the end of the line
        closed = value.startswith(marks)
        value = value[len(marks) :] if closed else re.sub(re.escape(marks) + "$", "", value)
    return label, value.strip()


def fields_in(line: str, ambiguous: bool = False) -> list[tuple[str, str]]:
    """The fields that one line sets, as (key, value)."""
    if line.lstrip().startswith("\\") or len(line) > 20_000:
        return []
    label, value = labelled(line) or ("", "")
    key = key_of(label, ambiguous) or ("guard" if _is_named_guard(label, value) else "")
    one_line = key in ("", "metric") and _ONE_LINE.fullmatch((value if key else line).strip())
    if one_line and target.directions_in(one_line[2]):
        named = [("metric", one_line[1]), ("direction", one_line[2])]
        return named + _parted("target", one_line[3], ambiguous)
    return _parted(key, value, ambiguous) if key else []


def _is_named_guard(label: str, value: str) -> bool:
    """As in "Lint guard: `make lint`"."""
    return bool(re.fullmatch(r"(?i)\W*\w+ guard\W*", label) and re.fullmatch(r"`[^`]+`\.?", value))


def _parted(key: str, value: str, ambiguous: bool) -> list[tuple[str, str]]:
    """`Noise runs: 3, Min delta: 0.1` is two fields. A command or prose takes the rest of its line."""
    if key in _SHORT:
        for gap in re.finditer(r"[,;|·，；](?![0-9])|\. ", value[:200]):
            label, rest = labelled(value[gap.end() :]) or ("", "")
            if following := key_of(label, ambiguous):
                return [(key, value[: gap.start()].strip()), *_parted(following, rest, ambiguous)]
    return [(key, value)]


def misspelt(line: str) -> str:
    """The optional field that a line nearly sets. Passing over it would silently drop a safeguard."""
    label, value = labelled(line) or ("", "")
    word = re.sub("[^a-z]", "", label.lower())
    for key, looks in SAFEGUARDS.items():
        name = key.replace(" ", "")
        if word[:1] == name[0] and abs(len(word) - len(name)) < 2 and re.match(looks, value):
            import difflib

            if difflib.SequenceMatcher(None, word, name).ratio() >= 0.8:
                return key
    return ""
