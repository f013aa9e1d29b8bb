"""The database, the broker and the file store: embedded, unless the environment names others."""

from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()


def database(folder: Path) -> dict[str, Any]:
    url = env.str("DATABASE_URL", "")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "blindreview.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                # The page size takes effect in a new file only. A dozen candidates fit in one.
                "init_command": "PRAGMA page_size=16384; "
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;",
            },
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME."
        )
    settings = env.db("DATABASE_URL", engine="reviewapp.database.postgresql")
    # A short `reconnect_timeout` keeps the pool from backing off for minutes after an outage.
    pool = {"min_size": 1, "max_size": 20, "timeout": 10, "reconnect_timeout": 2}
    settings["OPTIONS"] = {"connect_timeout": 5, **settings.get("OPTIONS", {}), "pool": pool}
    return settings


def broker(folder: Path) -> tuple[str, dict[str, Any]]:
    """Celery's broker URL and transport options."""
    url = env.str("REDIS_URL", "")
    if url:
        if not url.startswith(("redis://", "rediss://")):
            raise ImproperlyConfigured("REDIS_URL must look like redis://HOST:6379/0.")
        return url, {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5}
    messages = folder / "broker"
    messages.mkdir(exist_ok=True)
    return "filesystem://localhost//", {
        "data_folder_in": str(messages),
        "data_folder_out": str(messages),
        "polling_interval": 0.02,
    }


def file_store() -> dict[str, Any]:
    bucket = env.str("BLINDREVIEW_S3_BUCKET", "")
    if not bucket:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    # With all three given, boto3 never guesses a host or asks the machine for credentials.
    return {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": required("BLINDREVIEW_S3_URL", "BLINDREVIEW_S3_BUCKET"),
            "access_key": required("BLINDREVIEW_S3_ACCESS_KEY", "BLINDREVIEW_S3_BUCKET"),
            "secret_key": required("BLINDREVIEW_S3_SECRET_KEY", "BLINDREVIEW_S3_BUCKET"),
            "security_token": None,  # not AWS_SESSION_TOKEN, which belongs to other keys
            "region_name": env.str("BLINDREVIEW_S3_REGION", "") or "us-east-1",
            "addressing_style": "path",
            "file_overwrite": False,  # as on disk
            "max_memory_size": 8 * 2**20,  # a larger file is buffered on disk
        },
    }


def required(name: str, needed_by: str) -> str:
    if value := env.str(name, ""):
        return value
    raise ImproperlyConfigured(f"{needed_by} is set, so {name} is needed too.")
