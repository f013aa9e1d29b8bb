import gc
import os
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client
from hypothesis import settings as hypothesis_settings

from reviewapp.accounts.actions import create_token
from reviewapp.audit import triggers
from reviewapp.jobs import actions as job_actions
from reviewapp.jobs import running
from reviewapp.jobs.models import Job
from tests.browser import browser, network, open_page  # noqa: F401
from tests.cast import make_study, make_user

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("browser")
    uses_database = {"django_db_setup", "live_server"}.intersection(item.fixturenames)
    if uses_database or item.get_closest_marker("django_db"):
        item.add_marker("database")


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks through every library that any test imports


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def flushable_audit_log():
    """Django empties every table after a transactional test, which the log's triggers refuse."""
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def flush_without_triggers(self, statements):
        triggers.apply(self.connection, triggers.REMOVE)
        flush(self, statements)
        triggers.apply(self.connection, triggers.INSTALL)

    operations.execute_sql_flush = flush_without_triggers


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored-files"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("The public test data is not in ../shared/data.")
    return SHARED_DATA


@pytest.fixture
def admin(db):
    return make_user("admin", is_admin=True)


@pytest.fixture
def lead(db):
    return make_user("lead")


@pytest.fixture
def evaluator(db):
    return make_user("evaluator-1")


@pytest.fixture
def colleague(db):
    return make_user("evaluator-2")


@pytest.fixture
def outsider(db):
    return make_user("outsider")


@pytest.fixture
def study(admin, lead, evaluator, colleague):
    """Open, with three groups of two candidates, each of which gets a second review."""
    return make_study(admin, evaluators=[evaluator, colleague], leads=[lead])


@pytest.fixture
def client_for():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def api_for():
    return lambda user: Client(headers={"Authorization": f"Bearer {create_token(None, user)}"})


@pytest.fixture
def run_jobs(monkeypatch):
    """`run_jobs()` runs what is queued, here and now, and returns those jobs."""
    monkeypatch.setattr(running.Reporter, "start", lambda self: None)
    monkeypatch.setattr(job_actions, "wake_worker", lambda job_id: None)

    def run():
        ids = []
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
            running.run_job(job.pk)
            ids.append(job.pk)
        return list(Job.objects.filter(pk__in=ids).order_by("pk"))

    return run


@pytest.fixture
def worker(transactional_db, monkeypatch):
    """Runs each job on a thread as soon as it is queued, for tests that drive a browser."""
    from concurrent.futures import ThreadPoolExecutor

    from reviewapp.jobs.tasks import run

    with ThreadPoolExecutor(4) as pool:
        monkeypatch.setattr(job_actions, "wake_worker", lambda job_id: pool.submit(run.run, job_id))
        yield
