"""Sets the demo up through the actions that people use, so that it is audited like real work."""

from typing import NamedTuple

from reviewapp.accounts.actions import add_user
from reviewapp.accounts.models import User
from reviewapp.cli.demo import content, work
from reviewapp.cli.demo.colleagues import COLLEAGUES
from reviewapp.database.transactions import writing
from reviewapp.identity.importing import Options, import_candidates
from reviewapp.identity.queries import SourceIndex
from reviewapp.identity.unblinding import unblind
from reviewapp.storage import workspace
from reviewapp.studies.actions import add_member, create_study, open_study
from reviewapp.studies.models import Member, Study


class Outline(NamedTuple):
    slug: str
    name: str
    mode: str
    seed: int
    how_to: str = ""


FINISHED = Outline("demo-finished", "Demo: a finished study", Study.Mode.COMPARE, 2)
VOTING = Outline("demo-pairs", "Demo: which is better?", Study.Mode.PAIRWISE, 3)
# This seed starts a newcomer on a hidden name, then code, then a table.
SCORING = Outline(
    "demo", "Demo: score everyday answers", Study.Mode.COMPARE, 42, content.HOW_TO_SCORE
)

REVIEWS_PER_GROUP = 2
# Enough groups reviewed twice for intervals, and half of them left for a newcomer.
REVIEWS_SO_FAR = 40
PROMPTS_TO_VOTE_ON = slice(7, 17)
VOTES_SO_FAR = 18


@writing()
def install_demo(admin: User) -> None:
    """All or nothing. While any study has one of the demo's names, nothing is touched."""
    if Study.objects.filter(slug__in=[FINISHED.slug, VOTING.slug, SCORING.slug]).exists():
        return
    prompts = content.demo_prompts()
    team = {colleague: _simulated_user(admin, colleague.name) for colleague in COLLEAGUES}

    study, placed = _open(admin, FINISHED, prompts, team)
    lead = _simulated_user(admin, "simulated-lead")
    add_member(admin, study, lead, Member.Role.LEAD)
    work.rate_everything(admin, study, placed, team)
    work.decide_everything(lead, study, placed)
    unblind(admin, study, reason="The demo shows what a finished study looks like.")

    work.vote_in_turn(*_open(admin, VOTING, prompts[PROMPTS_TO_VOTE_ON], team), team, VOTES_SO_FAR)

    study, placed = _open(admin, SCORING, prompts, team)
    add_member(admin, study, lead, Member.Role.LEAD)
    work.review_in_turn(study, placed, team, REVIEWS_SO_FAR)
    work.discuss_a_dispute(lead, study)


def _simulated_user(admin: User, name: str) -> User:
    """Never a real person's account, even if one has the name."""
    while user := User.objects.filter(username__iexact=name).first():
        if user.is_simulated:
            return user
        name += "-demo"
    return add_user(admin, name, is_active=False, is_simulated=True)


def _open(
    admin: User, outline: Outline, prompts: list[content.Prompt], team: work.Team
) -> tuple[Study, work.Placed]:
    study = create_study(
        admin,
        outline.slug,
        name=outline.name,
        mode=outline.mode,
        instructions=f"{outline.how_to}\n\n{content.ABOUT}",
        rubric=content.demo_rubric(),
        reviews_per_group=REVIEWS_PER_GROUP,
    )
    for user in team.values():
        add_member(admin, study, user, Member.Role.EVALUATOR)
    with workspace() as folder:
        file = folder / "demo-answers.jsonl"
        file.write_bytes(content.candidates_file(prompts))
        import_candidates(admin, study, [file], Options(seed=outline.seed))
    open_study(admin, study)
    index, placed = SourceIndex(study), {}
    for prompt in prompts:
        group_id, codes = index.find(prompt.id, content.SYSTEMS)
        placed[group_id] = prompt, {code: system for system, code in codes.items()}
    return study, placed
