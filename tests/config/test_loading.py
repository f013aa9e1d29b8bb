import os
import subprocess
import sys

LATE = {"ninja", "fido2", "rapidfuzz", "scipy", "av", "PIL", "openai", "anthropic", "celery"}
PROBE = """
import sys
from config import wsgi
from django.urls import reverse
print(reverse("account_login"), *sys.modules)
print(reverse("api:me"))
"""


def test_the_site_starts_without_what_few_requests_need(tmp_path):
    environment = {"PATH": os.defpath, "BLINDREVIEW_DATA": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", PROBE], env=environment, text=True)
    at_start, api_path = output.splitlines()
    assert {"/accounts/login/", "reviewapp.pages.evaluator.scoring"} <= set(at_start.split())
    assert not LATE & set(at_start.split())
    assert api_path == "/api/v1/me"
