from django.urls import path

from reviewapp.pages.evaluator import history, home, scoring

REVIEW = "s/<slug:slug>/review/"

urlpatterns = [
    path("", home.home, name="home"),
    path(REVIEW, scoring.next_group, name="review_next"),
    path(f"{REVIEW}<turn:code>/", scoring.review, name="review"),
    path(f"{REVIEW}<turn:code>/draft/", scoring.save_draft, name="save_draft"),
    path(f"{REVIEW}<turn:code>/submit/", scoring.submit, name="submit_review"),
    path(f"{REVIEW}<turn:code>/skip/", scoring.skip, name="skip_group"),
    path("s/<slug:slug>/mine/", history.own_reviews, name="own_reviews"),
]
