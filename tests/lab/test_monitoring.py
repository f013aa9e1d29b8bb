from collections import Counter
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from reviewapp.errors import Refused
from reviewapp.identity.queries import systems_by_group
from reviewapp.judges.models import Run
from reviewapp.lab import sampling
from reviewapp.lab.models import Alert, Batch, Calibration
from reviewapp.studies.queries import groups_of
from tests.judges.stand_in import by_quality
from tests.lab.studies import ALONE, command, last_run, make_judge, quality_study


def test_which_groups_a_batch_holds_says_nothing_of_their_systems(admin, monkeypatch):
    study, judge = quality_study(admin, groups=200, rated=False, **ALONE), make_judge(admin)
    groups, samples = sorted(systems_by_group(study)), []
    for rare in (groups[::4], groups[1::4]):
        makers = {group: {"C-01": "rare" if group in rare else "common"} for group in groups}
        monkeypatch.setattr(sampling, "systems_by_group", lambda study, makers=makers: makers)
        sample = {subject[0] for subject in sampling.batch_subjects(study, judge, 0)}
        assert min(Counter(makers[group]["C-01"] for group in sample).values()) >= 30
        samples.append(sample)
    smaller, larger = sorted(samples, key=len)
    assert smaller <= larger < set(groups)


def test_a_batch_needs_thirty_groups(admin):
    judge = make_judge(admin)
    few, enough = (quality_study(admin, f"of-{n}", n, rated=False, **ALONE) for n in (29, 30))
    assert len(sampling.batch_subjects(enough, judge, 0)) == 30
    with pytest.raises(Refused, match="30 groups"):
        sampling.batch_subjects(few, judge, 0)


def test_the_canarys_size_the_rolling_window_and_the_time_to_review(admin):
    quality_study(admin, groups=50, **ALONE)
    make_judge(admin)
    command("calibrate_judge study judge")
    command("monitor_judge study judge")
    first = last_run(purpose="batch").batch
    reading = first.reading | {"means": {"Accuracy": 1.0}, "deviations": {"Accuracy": 9}}
    for hours, alerts in ((1, 0), (-1, 1)):
        Run.objects.filter(purpose="batch").exclude(pk=first.pk).delete()
        then = timezone.now() - timedelta(days=28, hours=hours)
        Batch.objects.update(reading=reading, measured_at=then)
        said = command("monitor_judge study judge")
        assert Alert.objects.count() == alerts
        assert ("No alert" in said) == (not alerts) and "on the canary: 50 verdicts" in said
    alert = Alert.objects.get()
    assert alert.due_at - alert.batch.measured_at == timedelta(hours=48)

    Calibration.objects.update(result=first.calibration.result | {"groups": 49})
    with pytest.raises(CommandError, match="50 groups"):
        command("monitor_judge study judge")


@pytest.mark.parametrize(
    ("refused", "alerts"), [(1, []), (2, ["2 of the batch's verdicts failed."])]
)
def test_a_batch_that_fails_beside_a_healthy_canary_raises_a_warning(
    admin, stand_in, refused, alerts
):
    quality_study(admin, "known", groups=50, **ALONE)
    fresh = quality_study(admin, "fresh", groups=30, rated=False, **ALONE)
    make_judge(admin)
    command("calibrate_judge known judge")
    groups_of(fresh).filter(number__lte=refused).update(prompt="Refuse this.")
    stand_in.answer = lambda call: "No." if "Refuse" in call.data("task") else by_quality(call)
    command("monitor_judge fresh judge")
    assert [alert.message for alert in Alert.objects.all()] == alerts
