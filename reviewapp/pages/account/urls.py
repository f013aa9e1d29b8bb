from allauth.account import views as allauth
from allauth.mfa.recovery_codes.views import view_recovery_codes
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.decorators.cache import never_cache

from reviewapp.pages.account import own, signing_in, single_sign_on, two_factor

# Only the parts of django-allauth that are used: it has no sign-up or mail pages here.
provider = {"provider_name": settings.OIDC_ISSUER and settings.OIDC_NAME}
pages = [
    path("", own.account, name="account"),
    path("login/", allauth.LoginView.as_view(extra_context=provider), name="account_login"),
    path("logout/", login_not_required(allauth.logout), name="account_logout"),
    path("confirm/", allauth.reauthenticate, name="account_reauthenticate"),
    path("password/", own.change_password, name="change_password"),
    path("password/<slug:secret>/", signing_in.set_password, name="set_password"),
    path("tokens/<int:number>/revoke/", own.revoke_token, name="revoke_token"),
    path("two-factor/", two_factor.authenticate, name="mfa_authenticate"),
    path("two-factor/on/", never_cache(two_factor.TurnOn.as_view()), name="mfa_activate_totp"),
    path("two-factor/off/", two_factor.TurnOff.as_view(), name="mfa_deactivate_totp"),
    path("two-factor/confirm/", two_factor.reauthenticate, name="mfa_reauthenticate"),
    path("two-factor/codes/", view_recovery_codes, name="mfa_view_recovery_codes"),
    path(
        "two-factor/codes/new/",
        two_factor.NewRecoveryCodes.as_view(),
        name="mfa_generate_recovery_codes",
    ),
    path("sso/", single_sign_on.start, name="single_sign_on"),
    path("sso/<slug:provider_id>/callback/", single_sign_on.finish, name="openid_connect_callback"),
]

urlpatterns = [path("accounts/", include(pages))]
