"""Words in classes. The weights are learned for a class, so a word counts even if no labelled file has it."""

import re
from typing import Literal

EAST_ASIAN = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

_VERBS = {
    "start": "orchestrate invoke spawn launch dispatch activate summon spin re-invoke re-dispatch auto-invoke "
    "调用 調用 启动 啟動 派发 唤起 呼び出 呼出 起動 発動 호출 발동 기동 소환",
    "delegate": "delegate route hand handoff hand-off forward chain "
    "委派 委托 交给 路由 转交 委譲 委任 任せ 依頼 위임 맡기 맡긴",
    "run": "run rerun re-run execute call trigger initiate start kick fire perform conduct "
    "运行 執行 执行 触发 実行 실행 수행",
    "use": "use employ leverage utilize utilise engage deploy 使用 利用 使っ 使う 使い 사용 이용",
    "load": "load apply follow adopt obey preload 加载 载入 遵循 应用 按照 適用 従 ロード 적용 따라 따른 로드",
    "read": "read open 读取 阅读 読み 読ん 読む 읽",
    "ask": "ask have let instruct consult request send pass assign submit get obtain seek",
    "go": "switch transition proceed continue resume enter escalate redirect 进入 進む 進み 진행",
}
"""Verbs that may start a component. English ones also count with an ending."""

_CLASSES = {
    "means": "via through 通过 経由 통해",
    "kind": "agent agents subagent subagents sub-agent sub-agents skill skills sub-skill sub-skills specialist "
    "specialists worker workers 代理 智能体 技能 エージェント スキル 에이전트 스킬",
    "tool": "task tool slashcommand slash command subagent_type コマンド 命令 도구",
    "small": "the a an one two three four five six both all each another multiple several our your its these new fresh "
    "single separate dedicated bundled only either again directly immediately off up out named",
    "and": "and or , + & / plus together 和 或 、",
    "then": "then parallel first next now also always just please finally otherwise else so instead automatically "
    "afterwards afterward "
    "先 然后 再 まず 次に 먼저",
    "must": "must shall should required mandatory need needs 必须 必ず 반드시",
    "may": "can could may might would optional optionally consider 可以 可选 できます",
    "if": "if when unless once whenever 如果 若 場合 なら 경우",
    "not": "not never don't doesn't cannot can't won't avoid without nor skip rather forbidden prohibited don'ts "
    "不要 不得 禁止 无需 不能 不应 しない ません せず ないで 않 금지 말 마세요",
    "advice": "suggest suggests suggested suggesting suggestion suggestions recommend recommends recommended "
    "recommending recommendation recommendations offer advise propose remind tip tips hint options "
    "建议 推荐 提示 お勧め おすすめ 推奨 提案 案内 ください 권장 추천 제안 안내 하세요",
    "say": "tell inform say print display show output respond reply present message report warn error "
    "告诉 告知 显示 输出 表示 出力 伝え 출력 표시",
    "user": "user users human they them 用户 ユーザー 사용자",
    "example": "example examples e.g sample samples such like 例如 比如 示例 例 예시",
    "related": "related links see references resources complements complementary alternatives alternative "
    "companion further cross-references 参见 参考 相关 関連 参照 관련 참고 참조",
    "peer": "coordinate coordinates coordination collaborate collaborates collaboration integrate integrates "
    "integration integrations works pairs pair reports relationship relationships dependencies depends "
    "upstream downstream consumers feeds 协作 連携 연계",
    "aside": "usage quick troubleshooting installation help prerequisites follow-up notes 用法 使い方 사용법",
    "timing": "after before during while until already previously 之后 之前 後 이후",
    "contrast": "unlike vs versus than differs difference comparison replaces deprecated scope responsible "
    "boundaries boundary owns 不同 異なり 달리",
    "source": "from by produced created generated written wrote 由 生成",
    "is": "is are was were has been will does provides handles covers defines",
    "step": "step steps phase stage workflow process procedure instructions execution protocol "
    "步骤 阶段 流程 手順 ステップ 단계 절차",
    "routing": "routing delegation router orchestration roster invocation",
    "part": "s principles patterns template templates script scripts format outputs results conventions guidelines "
    "schema file files folder directory config findings docs documentation flag field parameter mode definition",
    "done": "済み され した後 된 되는",
    "back": "return returns returned back",
    "arrow": "→ -> => ⇒",
}

Ending = Literal["", "s", "ing", "ed"]

_IRREGULAR: dict[str, tuple[str, Ending]] = {
    "running": ("run", "ing"),
    "ran": ("run", "ed"),
    "sent": ("ask", "ed"),
    "applied": ("load", "ed"),
}


def _inflected() -> dict[str, tuple[str, Ending]]:
    verbs = dict(_IRREGULAR)
    for name, stems in _VERBS.items():
        for stem in stems.split():
            verbs[stem] = name, ""
            if stem.isascii():
                root = stem.removesuffix("e")
                third = stem[:-1] + "ies" if stem.endswith("ply") else stem + ("es" if stem[-1] in "hs" else "s")
                verbs |= {third: (name, "s"), f"{root}ing": (name, "ing"), f"{root}ed": (name, "ed")}
    return verbs


CLASSES = {word: name for name, words in _CLASSES.items() for word in words.split()}
VERBS = {word: verb for word, verb in _inflected().items() if word not in CLASSES}
"""By each form of a verb: its class and its ending."""

NAME = "NAME"
"""Stands for any other name, path or code span, so that no feature holds one."""

_ABROAD = sorted((word for word in (*CLASSES, *VERBS) if word.isalpha() and word >= "\u1100"), key=len, reverse=True)
_LATIN_WORD = (
    r"""`[^`\s]++(?: [^`]{1,60})?`|[-=]>|e\.g|[/@$]?[a-z0-9]++(?:[-_:/.'][a-z0-9]++)*+|[,:;()+&→⇒—–"“”|?=]| - """
)
_WORD = re.compile(_LATIN_WORD)
_ANY_WORD = re.compile("|".join((_LATIN_WORD, *_ABROAD, "[、「」：（）]")))
_VERB_BYTES = frozenset(word.encode() for word in (*VERBS, *_CLASSES["means"].split()))
_LOWER_LETTERS = bytes(byte | 32 if bytes([byte]).isalpha() else 32 for byte in range(256))
_PLAIN = {" - ": "—", "–": "—", "“": '"', "”": '"', "「": '"', "」": '"', "：": ":", "（": "(", "）": ")"}


def has_verb(text: str) -> bool:
    """In English. Byte operations make it three times as fast as a pattern."""
    return not _VERB_BYTES.isdisjoint(text.encode(errors="replace").translate(_LOWER_LETTERS).split())


def words_of(text: str) -> list[str]:
    """Its words and punctuation in lower case. Of Chinese, Japanese and Korean, only the words above."""
    found = (_WORD if text.isascii() else _ANY_WORD).findall(text.lower().replace("’", "'"))
    return [
        word if word.isalpha() or word in CLASSES or word in VERBS else _PLAIN.get(word) or _other(word)
        for word in found
    ]


def _other(word: str) -> str:
    return (
        "one" if word[0].isdigit() else "s" if word.endswith("'s") else word if len(word) == 1 or "'" in word else NAME
    )
