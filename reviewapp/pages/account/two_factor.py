"""django-allauth's two-factor pages, with each change written to the audit log."""

from typing import Any

from allauth.mfa.recovery_codes.views import GenerateRecoveryCodesView
from allauth.mfa.totp.views import ActivateTOTPView, DeactivateTOTPView
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy

from reviewapp.audit.actions import record
from reviewapp.database.transactions import writing


# allauth's module for these two loads a WebAuthn library, which would slow every start.
@login_not_required
def authenticate(request: HttpRequest) -> HttpResponse:
    from allauth.mfa.base import views

    return views.authenticate(request)


def reauthenticate(request: HttpRequest) -> HttpResponse:
    from allauth.mfa.base import views

    return views.reauthenticate(request)


class Audited:
    action: str
    request: Any

    @writing()
    def form_valid(self, form: Any) -> HttpResponse:
        record(self.request.user, self.action, user=self.request.user.pk)
        return super().form_valid(form)  # type: ignore[misc]


class TurnOn(Audited, ActivateTOTPView):
    action = "user.two_factor_on"


class TurnOff(Audited, DeactivateTOTPView):
    action = "user.two_factor_off"
    success_url = reverse_lazy("account")


class NewRecoveryCodes(Audited, GenerateRecoveryCodesView):
    action = "user.recovery_codes"
