"""The product's settings, on a data folder of the test run's own."""

import atexit
import os
import shutil
import tempfile

os.environ["BLINDREVIEW_DATA"] = tempfile.mkdtemp(prefix="blindreview-test-")
atexit.register(shutil.rmtree, os.environ["BLINDREVIEW_DATA"], ignore_errors=True)
# Tests never touch an operator's own services: they take theirs from TEST_ variables.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
for name in list(os.environ):
    is_setting = name.startswith(("BLINDREVIEW_", "OPENAI_", "ANTHROPIC_", "REDIS_URL"))
    if is_setting and name != "BLINDREVIEW_DATA":
        del os.environ[name]
os.environ["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
# No test reaches a public host, and each provider client would read the machine's certificates.
os.environ.pop("SSL_CERT_FILE", None)
os.environ["SSL_CERT_DIR"] = os.environ["BLINDREVIEW_DATA"]
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright keeps an event loop running

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES, STATIC_ROOT, TEMPLATES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, so that threads share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "PRAGMA synchronous=OFF;"
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_{os.getpid()}"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STATIC_ROOT.mkdir()
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = True


class UndefinedVariable(str):
    def __mod__(self, name):
        raise AssertionError(f"A template prints '{name}', which is not defined.")


TEMPLATES[0]["OPTIONS"]["string_if_invalid"] = UndefinedVariable("%s")
