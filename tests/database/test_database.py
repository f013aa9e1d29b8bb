from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.db import DatabaseError, IntegrityError, connection, transaction

from reviewapp.accounts.models import User
from reviewapp.database.bulk import NewRows, analyse_changed_tables, insert_rows
from reviewapp.database.committing import committing
from reviewapp.database.guard import IdentityAccessError, blinded
from reviewapp.database.prepared import prepared
from reviewapp.database.transactions import snapshot, writing
from reviewapp.identity.models import Import
from reviewapp.pages.access import evaluator_page
from reviewapp.studies.models import Candidate, Member
from tests.cast import make_user
from tests.deployment.services import eventually


def elsewhere(function):
    def call():
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call).result(timeout=20)


def test_a_snapshot_sees_one_moment_and_lets_others_write(transactional_db):
    with snapshot():
        assert User.objects.count() == 0
        elsewhere(writing()(lambda: make_user("late")))
        assert User.objects.count() == 0
    assert User.objects.count() == 1


def test_a_snapshot_cannot_write(transactional_db):
    with pytest.raises(DatabaseError), snapshot():
        make_user("writer")
    make_user("writer")


def test_what_runs_after_a_commit_can_write(transactional_db):
    with writing():
        transaction.on_commit(writing()(lambda: make_user("after")))
    assert User.objects.get().username == "after"


def test_a_failed_write_leaves_nothing_and_frees_the_lock(transactional_db):
    with pytest.raises(ZeroDivisionError), writing():
        make_user(f"{make_user('half').pk / 0}")
    elsewhere(writing()(lambda: make_user("next")))
    assert [user.username for user in User.objects.all()] == ["next"]


def test_blinded_code_cannot_name_an_identity_table(db):
    with blinded(), pytest.raises(IdentityAccessError):
        Import.objects.count()
    assert Import.objects.count() == 0


def test_an_evaluators_page_is_blinded_even_for_an_admin(rf, study, admin):
    request = rf.get("/")
    request.user = admin
    with pytest.raises(IdentityAccessError):
        evaluator_page()(lambda request, study: Import.objects.count())(request, slug="study")


def test_a_prepared_query_gives_what_its_queryset_gives(study, admin, lead, evaluator):
    def members(since, *names):
        rows = Member.objects.filter(user__joined_at__gte=since, user__username__in=names)
        return rows.select_related("study").exclude(role="none").order_by("pk")

    def facts(rows):
        return [(row.pk, row.queue_cursors, row.study.created_at) for row in rows]

    rows = prepared(members)
    for arguments, count in [
        ((admin.joined_at, "lead"), 1),
        ((admin.joined_at, "evaluator-1", "admin"), 2),
        ((evaluator.joined_at, "evaluator-1", "admin"), 1),
        ((admin.joined_at, "' OR 1=1 --"), 0),
    ]:
        assert facts(rows(*arguments)) == facts(members(*arguments))
        assert len(rows(*arguments)) == count


def test_postgres_learns_of_a_bulk_write_and_sqlite_is_left_alone(
    transactional_db, django_assert_num_queries
):
    def rows_known():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_stat_force_next_flush()")
            analyse_changed_tables()
            cursor.execute("SELECT reltuples FROM pg_class WHERE relname = 'accounts_user'")
            return cursor.fetchone()[0]

    insert_rows(User, ["username"], ([f"rater-{n}"] for n in range(3000)))
    assert User.objects.filter(is_active=True).count() == 3000
    if connection.vendor == "postgresql":
        assert eventually(lambda: rows_known() == 3000, seconds=30)
    else:
        with django_assert_num_queries(0):
            analyse_changed_tables()


def test_a_commit_on_another_thread_lands_and_frees_the_lock_during_the_block(transactional_db):
    with ExitStack() as open_transaction:
        open_transaction.enter_context(writing())
        make_user("first")
        with committing(open_transaction):
            assert elsewhere(writing()(User.objects.count)) == 1
    make_user("second")
    assert elsewhere(User.objects.count) == 2


def test_a_commit_that_fails_on_another_thread_is_raised_and_leaves_nothing(transactional_db):
    with pytest.raises(IntegrityError), ExitStack() as open_transaction:
        open_transaction.enter_context(writing())
        insert_rows(Candidate, ("group_id", "number", "uid", "output"), [(404, 1, 1, "orphan")])
        with committing(open_transaction):
            pass
    assert elsewhere(writing()(Candidate.objects.count)) == Candidate.objects.count() == 0


def test_columns_of_different_lengths_are_not_inserted(db):
    new = NewRows(User)
    new.add({"username": ["one", "two"], "email": ["one@example.com"]})
    with pytest.raises(ValueError, match="differ in length"):
        new.insert()
    assert not User.objects.exists()
