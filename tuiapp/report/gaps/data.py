"""`gaps` as JSON."""

from collections.abc import Sequence

from msgspec.structs import asdict

from tuiapp.features.gaps.answer import DERIVATIVE_QUESTIONS, Answer, Cover, Gap, Match
from tuiapp.features.gaps.disclosure import Plan
from tuiapp.features.gaps.skill import Skill
from tuiapp.features.gaps.survey import Advice, Survey
from tuiapp.features.routing.rivals import MOST_PAIRS, Rivals
from tuiapp.report.data import SCHEMA, Data
from tuiapp.report.gaps.issue import Draft
from tuiapp.report.routing.data import choice_data


def answer_data(answer: Answer, advice: Advice, drafts: Sequence[Draft]) -> Data:
    return {
        "schema": SCHEMA,
        "task": answer.task,
        "focus": answer.focus,
        "searched": answer.searched,
        "keywords": [_cover(cover) for cover in answer.covers],
        "pairs": [{"domain": pair.domain, "skills": [_skill(each) for each in pair.skills]} for pair in answer.pairs],
        "gaps": [gap_data(gap) for gap in answer.gaps],
        "unused_words": [
            {"word": each.word, "mentions": each.mentions, "resembles": each.resembles or None}
            for each in answer.unused
        ],
        "issues": [asdict(draft) for draft in drafts],
        **_advice(advice),
    }


def survey_data(survey: Survey, rivals: Sequence[Rivals]) -> Data:
    return {
        "schema": SCHEMA,
        "task": None,
        "searched": survey.searched,
        "domains": [
            {
                "keyword": each.keyword.name,
                "type": each.keyword.type,
                "covering": each.covering,
                "skills": [_match(match) for match in each.best],
            }
            for each in survey.domains
        ],
        "competing": [
            {
                "skills": [choice_data(each.first), choice_data(each.second)],
                "similarity": each.similarity,
                "shared_words": each.shared,
                "user_only": each.user_only,
            }
            for each in rivals[:MOST_PAIRS]
        ],
        "competing_count": len(rivals),
        **_advice(survey.advice),
    }


def gap_data(gap: Gap) -> Data:
    return {
        "domain": gap.domain,
        "type": gap.kind,
        "priority": gap.priority,
        "proposed_name": None if gap.kind == "depth" else gap.name,
        "extends": gap.extends.name if gap.extends else None,
        "words": [term.written for term in gap.terms],
        "reason": gap.reason,
        "questions": DERIVATIVE_QUESTIONS if gap.kind == "derivative" else (),
    }


def _skill(skill: Skill) -> Data:
    return {
        "name": skill.name,
        "path": skill.shown(),
        "installed": skill.scope.installed,
        "loads": skill.component.loads,
    }


def _cover(cover: Cover) -> Data:
    return {
        "keyword": cover.term.keyword.name,
        "type": cover.term.keyword.type,
        "written": cover.term.written,
        "source": cover.term.source,
        "covering": cover.covering,
        "skills": [_match(match) for match in cover.best],
    }


def _match(match: Match) -> Data:
    evidence = [
        {
            "field": each.field,
            "word": each.word,
            "path": match.skill.shown(each.passage.path),
            "line": each.passage.line,
        }
        for each in match.evidence
    ]
    return {**_skill(match.skill), "score": match.score, "covers": match.covers, "evidence": evidence}


def _advice(advice: Advice) -> Data:
    return {
        "disclosure": [_plan(plan) for plan in advice.plans],
        "splits": [
            {**_skill(each.skill), "line": each.line, "by": each.by, "into": each.names, "reason": each.reason}
            for each in advice.splits
        ],
    }


def _plan(plan: Plan) -> Data:
    moves = [
        {
            "section": move.section.title,
            "line": move.section.line,
            "lines": move.section.lines,
            "to": move.target,
            "lines_saved": move.lines_saved,
            "lines_left": move.lines_left,
            "tokens_saved": move.tokens_saved,
            "never_used": move.never_used,
        }
        for move in plan.moves
    ]
    totals = {"lines_saved": plan.lines_saved, "lines_left": plan.lines_left, "tokens_saved": plan.tokens_saved}
    return {**_skill(plan.skill), "lines": plan.lines, **totals, "moves": moves}
